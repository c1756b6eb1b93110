// Tic-Tac-Toe self-play Q-learning for nothing else: alpha 0.75, gamma 0.5, epsilon 0.1, ties at random.
// Prints steps per second.
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif

enum { STEPS = 50000000, FULL = 511 };
static double table[19683][9];
static uint16_t base3[FULL + 1];
static uint8_t wins[FULL + 1];

static inline double top(const double *row, unsigned free) {
  double most = row[__builtin_ctz(free)];
  while (free &= free - 1) most = row[__builtin_ctz(free)] > most ? row[__builtin_ctz(free)] : most;
  return most;
}

static inline int pick(unsigned cells, uint32_t luck) {
  int skip = (uint64_t)luck * __builtin_popcount(cells) >> 32;
#ifdef __BMI2__
  cells = _pdep_u32(1u << skip, cells);
#else
  for (; skip; skip--) cells &= cells - 1;
#endif
  return __builtin_ctz(cells);
}

int main(void) {
  for (unsigned set = 1; set <= FULL; set++) {
    base3[set] = 3 * base3[set >> 1] + (set & 1);
    wins[set] = (set & set >> 1 & set >> 2 & 0111) || (set & set >> 3 & set >> 6) || (set & 0421) == 0421 ||
                (set & 0124) == 0124;
  }
  uint64_t luck = 1;
  unsigned mine = 0, theirs = 0;
  double *row = table[0];
  clock_t began = clock();
  for (int step = 0; step < STEPS; step++) {
    luck = luck * 6364136223846793005u + 1442695040888963407u;
    unsigned free = FULL ^ mine ^ theirs, candidates = free;
    if ((uint16_t)(luck >> 16) > 6553) {
      double most = top(row, free);
      candidates = 0;
      for (unsigned left = free; left; left &= left - 1) candidates |= row[__builtin_ctz(left)] == most ? left & -left : 0;
    }
    int cell = pick(candidates, luck >> 32);
    unsigned moved = mine | 1u << cell;
    free ^= 1u << cell;
    if (wins[moved] || !free) {
      row[cell] += 0.75 * (wins[moved] - row[cell]);
      mine = theirs = 0, row = table[0];
    } else {
      double *next = table[base3[theirs] + 2 * base3[moved]];
      row[cell] += 0.75 * (-0.5 * top(next, free) - row[cell]);
      mine = theirs, theirs = moved, row = next;
    }
  }
  printf("%.0f\n", STEPS * (double)CLOCKS_PER_SEC / (clock() - began));
  return table[0][4] > 1;
}
