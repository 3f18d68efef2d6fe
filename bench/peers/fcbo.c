// Counts the concepts of a .cxt file by Fast Close-by-One (Outrata and Vychodil, 2012),
// on bit sets and with the rarest attributes first. It is a peer for benchmarks: it trusts
// its input, and takes up to 128 attributes.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 intent;
enum { maxAttributes = 128 };

static int objects, attributes, words, support[maxAttributes];
static intent *rows, every;
static uint64_t *columns;
static long concepts;

// failed[j] is an intent that attribute j led to higher up, and that was not canonical.
static void generate(const uint64_t *extent, intent own, int first, const intent *failed) {
  concepts++;
  if (own == every || first >= attributes) return;
  uint64_t extents[attributes - first][words];
  intent intents[maxAttributes], inherited[maxAttributes];
  int by[maxAttributes], found = 0;
  for (int j = first; j < attributes; j++) {
    intent earlier = ((intent)1 << j) - 1, shared = every;
    inherited[j] = failed[j];
    if (own >> j & 1 || failed[j] & earlier & ~own) continue;
    for (int w = 0; w < words; w++) {
      uint64_t both = extents[found][w] = extent[w] & columns[j * words + w];
      for (; both; both &= both - 1) shared &= rows[64 * w + __builtin_ctzll(both)];
    }
    if ((shared ^ own) & earlier) inherited[j] = shared;
    else intents[found] = shared, by[found++] = j;
  }
  for (int i = 0; i < found; i++) generate(extents[i], intents[i], by[i] + 1, inherited);
}

static int bySupport(const void *a, const void *b) { return support[*(const int *)a] - support[*(const int *)b]; }

int main(int argc, char **argv) {
  char line[1024];
  FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
  if (!file || fscanf(file, "B %d %d ", &objects, &attributes) != 2 || attributes >= maxAttributes) return 1;
  for (int i = 0; i < objects + attributes; i++)
    if (!fgets(line, sizeof line, file)) return 1;
  char(*marks)[maxAttributes + 2] = calloc(objects, sizeof *marks);
  for (int i = 0; i < objects; i++) {
    if (!fgets(marks[i], sizeof *marks, file)) return 1;
    for (int j = 0; j < attributes; j++) support[j] += marks[i][j] == 'X';
  }
  int order[maxAttributes];
  for (int j = 0; j < attributes; j++) order[j] = j;
  qsort(order, attributes, sizeof *order, bySupport);
  words = (objects + 63) / 64, every = ((intent)1 << attributes) - 1;
  rows = calloc(objects, sizeof *rows), columns = calloc(attributes * words, sizeof *columns);
  uint64_t *all = calloc(words, sizeof *all);
  intent top = every, none[maxAttributes] = {0};
  for (int i = 0; i < objects; i++) {
    for (int j = 0; j < attributes; j++)
      if (marks[i][order[j]] == 'X') rows[i] |= (intent)1 << j, columns[j * words + i / 64] |= 1ull << i % 64;
    all[i / 64] |= 1ull << i % 64, top &= rows[i];
  }
  generate(all, top, 0, none);
  printf("%ld\n", concepts);
}
