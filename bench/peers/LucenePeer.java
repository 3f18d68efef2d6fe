import java.io.BufferedReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogByteSizeMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.FSDirectory;

/**
 * Lucene as a peer.
 *
 * <pre>
 * text  LINES DIR               indexes a document a line, with positions, on all cores
 * terms LINES DIR               indexes lines of ready-made terms into one segment
 * run   DIR IDS QUERIES K RUN   writes a run on one thread, and prints the warm seconds
 * </pre>
 */
public class LucenePeer {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("run")) {
      int k = Integer.parseInt(args[4]);
      System.out.println(timeRun(Path.of(args[1]), Path.of(args[2]), Path.of(args[3]), k, Path.of(args[5])));
    } else {
      index(Path.of(args[1]), Path.of(args[2]), args[0].equals("text"));
    }
  }

  static void index(Path lines, Path dir, boolean isText) throws Exception {
    Analyzer analyzer = isText ? new EnglishAnalyzer() : new WhitespaceAnalyzer();
    FieldType type = new FieldType(TextField.TYPE_NOT_STORED);
    if (!isText) {
      type.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    }
    IndexWriterConfig config =
        new IndexWriterConfig(analyzer).setOpenMode(IndexWriterConfig.OpenMode.CREATE).setRAMBufferSizeMB(512);
    if (!isText) {
      // Merging only adjacent segments keeps each line's number as its document number.
      config.setMergePolicy(new LogByteSizeMergePolicy());
    }
    try (IndexWriter writer = new IndexWriter(FSDirectory.open(dir), config.setUseCompoundFile(false));
        BufferedReader in = Files.newBufferedReader(lines)) {
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < (isText ? Runtime.getRuntime().availableProcessors() : 1); i++) {
        threads.add(Thread.ofPlatform().start(() -> addAll(writer, in, type)));
      }
      for (Thread thread : threads) {
        thread.join();
      }
      if (!isText) {
        writer.forceMerge(1);
      }
    }
  }

  static void addAll(IndexWriter writer, BufferedReader in, FieldType type) {
    try {
      for (String line; (line = in.readLine()) != null; ) {
        Document document = new Document();
        document.add(new Field("text", line, type));
        writer.addDocument(document);
      }
    } catch (Exception e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  /** Returns the seconds of the fastest pass over the queries, which the compiler has warmed. */
  static double timeRun(Path dir, Path idFile, Path queryFile, int k, Path runFile) throws Exception {
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(FSDirectory.open(dir)));
    searcher.setQueryCache(null);
    String[][] ids = Files.readAllLines(idFile).stream().map(line -> line.split(" ")).toArray(String[][]::new);
    List<String> queries = Files.readAllLines(queryFile);
    long fastest = Long.MAX_VALUE;
    long deadline = System.nanoTime() + 5_000_000_000L;
    for (int pass = 0; pass < 3 || System.nanoTime() < deadline; pass++) {
      Files.deleteIfExists(runFile);
      long start = System.nanoTime();
      writeRun(searcher, ids, queries, k, runFile);
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    return fastest / 1e9;
  }

  static void writeRun(IndexSearcher searcher, String[][] ids, List<String> queries, int k, Path runFile)
      throws Exception {
    try (OutputStream out = Files.newOutputStream(runFile)) {
      StringBuilder lines = new StringBuilder();
      for (int i = 0; i < queries.size(); i++) {
        BooleanQuery.Builder terms = new BooleanQuery.Builder();
        for (String term : queries.get(i).split(" ")) {
          terms.add(new TermQuery(new Term("text", term)), BooleanClause.Occur.SHOULD);
        }
        int rank = 0;
        lines.setLength(0);
        // Counting only k hits lets Lucene prune from the start.
        for (ScoreDoc hit : searcher.search(terms.build(), new TopScoreDocCollectorManager(k, k)).scoreDocs) {
          lines.append(i + 1).append(" Q0 ").append(ids[hit.doc][0]).append(' ').append(++rank).append(' ');
          lines.append(hit.score).append(" bm25 ").append(ids[hit.doc][1]).append('\n');
        }
        out.write(lines.toString().getBytes(StandardCharsets.UTF_8));
      }
    }
  }
}
