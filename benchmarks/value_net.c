// value_net on Connect Four, specialised by hand: the speed limit for one core. Prints its steps per second.
//   cc -O3 -march=native -ffast-math -DH=64 value_net.c -o value_net -lm && ./value_net STEPS MOST_OPENING_MOVES
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CELLS = 42, LINES = 69, FILLINGS = 256 };
typedef uint64_t u64;
typedef struct { u64 mine, both; int moves; } State;
typedef struct { unsigned char cells[CELLS]; uint32_t rows[LINES]; float sums[H]; } Board;

static u64 luck = 88172645463325252ULL;
static inline u64 draw(void) { luck ^= luck << 13; luck ^= luck >> 7; return luck ^= luck << 17; }
static inline double uniform(void) { return (draw() >> 11) * 0x1p-53; }

static inline int is_legal(State s, int column) { return !(s.both >> (column * 7 + 5) & 1); }
static inline State play(State s, int column, int* won) {
  u64 both = s.both | (s.both + (1ULL << column * 7)), theirs = s.both ^ s.mine, own = both ^ theirs;
  static const int strides[4] = {1, 6, 7, 8};
  *won = 0;
  for (int i = 0; i < 4 && !*won; i++) {
    u64 pairs = own & own >> strides[i];
    *won = (pairs & pairs >> 2 * strides[i]) != 0;
  }
  return (State){theirs, both, s.moves + 1};
}
static inline void observe(State s, unsigned char* cells) {
  u64 playable = s.both + 0x40810204081ULL, crosses = s.moves & 1 ? s.both ^ s.mine : s.mine;
  for (int column = 0; column < 7; column++)
    for (int row = 0; row < 6; row++) {
      int bit = column * 7 + row;
      cells[column * 6 + row] = s.both >> bit & 1 ? 2 - (crosses >> bit & 1) : playable >> bit & 1 ? 3 : 0;
    }
}

static int members[LINES][4], through[CELLS][16], place_value[CELLS][16], link_count[CELLS], is_fresh;
static float (*weights)[H], bias[2][H], output[2][H], output_bias[2], units[H];
static Board latest;

static inline void read_board(State s, Board* board) {
  float sums[H] = {0};
  observe(s, board->cells);
  for (int line = 0; line < LINES; line++) {
    uint32_t row = 0;
    for (int k = 0; k < 4; k++) row = row * 4 + board->cells[members[line][k]];
    board->rows[line] = row += line * FILLINGS;
    for (int j = 0; j < H; j++) sums[j] += weights[row][j];
  }
  memcpy(board->sums, sums, sizeof sums);
}
static inline void move_to(State s) {
  unsigned char cells[CELLS];
  float sums[H];
  observe(s, cells);
  memcpy(sums, latest.sums, sizeof sums);
  for (int cell = 0; cell < CELLS; cell++)
    if (cells[cell] != latest.cells[cell]) {
      int step = cells[cell] - latest.cells[cell];
      latest.cells[cell] = cells[cell];
      for (int k = 0; k < link_count[cell]; k++) {
        int line = through[cell][k];
        uint32_t was = latest.rows[line], now = latest.rows[line] = was + step * place_value[cell][k];
        for (int j = 0; j < H; j++) sums[j] += weights[now][j] - weights[was][j];
      }
    }
  memcpy(latest.sums, sums, sizeof sums);
}
static inline float head(const float* sums, int seat) {
  float drive = output_bias[seat];
  for (int j = 0; j < H; j++) {
    float sum = sums[j] + bias[seat][j];
    drive += output[seat][j] * (units[j] = sum > 0 ? sum : 0);
  }
  return drive / sqrtf(1 + drive * drive);
}
static float value(State s) {
  is_fresh ? move_to(s) : read_board(s, &latest);
  is_fresh = 1;
  return head(latest.sums, s.moves & 1);
}
static inline void update(State s, float target, float rate) {
  Board board;
  read_board(s, &board);
  int seat = s.moves & 1;
  float change = rate * (target - head(board.sums, seat)), slopes[H];
  for (int j = 0; j < H; j++) {
    slopes[j] = units[j] > 0 ? change * output[seat][j] : 0;
    output[seat][j] += 0.1f * change * units[j];
    bias[seat][j] += 0.1f * slopes[j];
  }
  output_bias[seat] += 0.1f * change;
  for (int line = 0; line < LINES; line++)
    for (int j = 0; j < H; j++) weights[board.rows[line]][j] += slopes[j];
  is_fresh = 0;
}
static State mirrored(State s) {
  State other = {0, 0, s.moves};
  for (int column = 0; column < 7; column++) {
    other.mine = other.mine << 7 | (s.mine >> 7 * column & 127);
    other.both = other.both << 7 | (s.both >> 7 * column & 127);
  }
  return other;
}

static void prepare(void) {
  weights = aligned_alloc(64, LINES * FILLINGS * sizeof *weights);
  static const int right[4] = {1, 0, 1, 1}, up[4] = {0, 1, 1, -1};
  for (int cell = 0, line = 0; cell < CELLS; cell++)
    for (int way = 0; way < 4; way++) {
      int last_row = cell % 6 + 3 * up[way];
      if (cell / 6 + 3 * right[way] > 6 || last_row < 0 || last_row > 5) continue;
      for (int k = 0; k < 4; k++) {
        int member = members[line][k] = cell + k * (6 * right[way] + up[way]);
        through[member][link_count[member]] = line;
        place_value[member][link_count[member]++] = 1 << 2 * (3 - k);
      }
      line++;
    }
  for (int j = 0; j < H; j++) {
    for (int row = 0; row < LINES * FILLINGS; row++) weights[row][j] = (uniform() - 0.5) * 0.5 / sqrt(LINES);
    for (int seat = 0; seat < 2; seat++) output[seat][j] = (uniform() - 0.5) * 2 / sqrt(H);
  }
}

int main(int count, char** words) {
  if (count != 3) return 2;
  long steps = atof(words[1]), done = 0;
  int openings = atoi(words[2]), won, was_best[CELLS];
  State states[CELLS];
  float bests[CELLS];
  prepare();
  clock_t began = clock();
  while (done < steps) {
    State s = {0, 0, 0};
    int length = 0;
    for (int left = draw() % (openings + 1); left > 0; left--) {
      int column = draw() % 7;
      if (!is_legal(s, column)) continue;
      State after = play(s, column, &won);
      if (!won) s = after;
    }
    do {
      float best = -9;
      int best_column = 0, legal[7], legal_count = 0;
      for (int column = 0; column < 7; column++)
        if (is_legal(s, column)) {
          State after = play(s, legal[legal_count++] = column, &won);
          float worth = won ? 1 : after.moves == CELLS ? 0 : -value(after);
          if (worth > best) best = worth, best_column = column;
        }
      int column = uniform() < 0.05 ? legal[draw() % legal_count] : best_column;
      states[length] = s, bests[length] = best, was_best[length++] = column == best_column;
      s = play(s, column, &won);
    } while (!won && s.moves < CELLS);
    float target = 0, rate = 0.01 * (1 - 0.97 * done / steps);
    for (int i = length - 1; i >= 0; i--) {
      target = i == length - 1 || !was_best[i] ? bests[i] : 0.2f * bests[i] - 0.8f * target;
      update(draw() & 64 ? mirrored(states[i]) : states[i], target, rate);
    }
    done += length;
  }
  printf("%.0f\n", done / ((clock() - began) / (double)CLOCKS_PER_SEC));
}
