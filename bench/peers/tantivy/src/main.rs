//! tantivy as a peer, with the subcommands `terms` and `run` of LucenePeer.java.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use tantivy::collector::TopDocs;
use tantivy::query::BooleanQuery;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexWriter, Searcher, Term, doc};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    match &arguments[1..] {
        [_, lines, directory] => build_index(lines, directory),
        [_, directory, ids, queries, k, run] => time_run(directory, ids, queries, k.parse()?, run),
        _ => Err("expected: terms LINES DIR, or run DIR IDS QUERIES K RUN".into()),
    }
}

/// Indexes into one segment, so that a line's number is its document number.
fn build_index(lines: &str, directory: &str) -> Result<()> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_index_option(IndexRecordOption::WithFreqs);
    let options = TextOptions::default().set_indexing_options(indexing);
    let mut schema = Schema::builder();
    let field = schema.add_text_field("text", options);
    fs::create_dir_all(directory)?;
    let index = Index::create_in_dir(directory, schema.build())?;
    let mut writer: IndexWriter = index.writer_with_num_threads(1, 3_000_000_000)?;
    for line in fs::read_to_string(lines)?.lines() {
        writer.add_document(doc!(field => line))?;
    }
    writer.commit()?;
    assert_eq!(index.searchable_segment_ids()?.len(), 1);
    Ok(())
}

/// Prints the seconds of the fastest pass over the queries.
fn time_run(directory: &str, ids: &str, queries: &str, k: usize, run: &str) -> Result<()> {
    let searcher = Index::open_in_dir(directory)?.reader()?.searcher();
    let (ids, queries) = (fs::read_to_string(ids)?, fs::read_to_string(queries)?);
    let ids: Vec<(&str, &str)> = ids.lines().filter_map(|id| id.split_once(' ')).collect();
    let deadline = Instant::now() + Duration::from_secs(1);
    let mut durations = Vec::new();
    while durations.len() < 2 || Instant::now() < deadline {
        let file = File::create(run)?;
        let start = Instant::now();
        write_run(&searcher, &ids, &queries, k, file)?;
        durations.push(start.elapsed().as_secs_f64());
    }
    println!("{}", durations.into_iter().fold(f64::MAX, f64::min));
    Ok(())
}

fn write_run(
    searcher: &Searcher,
    ids: &[(&str, &str)],
    queries: &str,
    k: usize,
    file: File,
) -> Result<()> {
    let field = searcher.schema().get_field("text")?;
    let mut out = BufWriter::with_capacity(1 << 16, file);
    for (topic, line) in (1..).zip(queries.lines()) {
        let terms = line.split(' ').map(|t| Term::from_field_text(field, t));
        let query = BooleanQuery::new_multiterms_query(terms.collect());
        let hits = searcher.search(&query, &TopDocs::with_limit(k).order_by_score())?;
        for (rank, (score, address)) in (1..).zip(hits) {
            let (document, path) = ids[address.doc_id as usize];
            writeln!(out, "{topic} Q0 {document} {rank} {score} bm25 {path}")?;
        }
    }
    Ok(out.flush()?)
}
