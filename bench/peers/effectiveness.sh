#!/usr/bin/env bash
# Indexes a collection with Terrier or Anserini, and writes a run for each method that the peer has.
#
#   effectiveness.sh terrier|anserini JAR DIR
#
# DIR has documents/all.trec and topics.trec. The runs are written to DIR/runs/PEER-METHOD.run.
# All parameters are the peer's defaults, except that Anserini's BM25 gets k1=1.2 and b=0.75.
set -euo pipefail

peer=$1 jar=$2 directory=$(cd "$3" && pwd)
index=$directory/$peer-index
rm -rf "$index"
mkdir -p "$index" "$directory/runs"

run_terrier() {
  java -XX:TieredStopAtLevel=1 -Dterrier.home="$index" -cp "$jar" org.terrier.applications.CLITool "$@" -I "$index/data.properties"
}

search_terrier() {
  run_terrier batchretrieval -t "$directory/topics.trec" -o "$directory/runs/terrier-$1.run" "${@:2}" \
    -Dtrec.results="$directory/runs" -Dtrec.querying.dump.settings=false \
    -Dquerying.processes='terrierql:TerrierQLParser,parsecontrols:TerrierQLToControls,parseql:TerrierQLToMatchingQueryTerms,applypipeline:ApplyTermPipeline,sd:DependenceModelPreProcess,localmatching:LocalManager$ApplyLocalMatching,rm3:RM3,qe:QueryExpansion,filters:LocalManager$PostFilterProcess'
}

run_anserini() {
  java -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED -cp "$jar" "io.anserini.$1" -index "$index" -threads 1 "${@:2}"
}

search_anserini() {
  run_anserini search.SearchCollection -topics "$directory/topics.trec" -topicReader Trec \
    -bm25 -bm25.k1 1.2 -bm25.b 0.75 -output "$directory/runs/anserini-$1.run" "${@:2}"
}

case $peer in
terrier)
  echo "$directory/documents/all.trec" >"$index/collection.spec"
  run_terrier batchindexing -b -Dcollection.spec="$index/collection.spec"
  search_terrier bm25 -w BM25
  search_terrier rm3 -w BM25 -c rm3:on
  search_terrier bo1 -w BM25 -c qe:on
  search_terrier sdm -w BM25 -c sd:on
  search_terrier dph -w DPH
  ;;
anserini)
  run_anserini index.IndexCollection -collection TrecCollection -input "$directory/documents" -storePositions -storeDocvectors
  search_anserini bm25
  search_anserini rm3 -rm3
  search_anserini sdm -sdm
  ;;
*)
  echo "$0: the peer is $peer, and must be terrier or anserini" >&2
  exit 2
  ;;
esac
