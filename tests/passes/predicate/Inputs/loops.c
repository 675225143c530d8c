// clang 22 made the .ll files beside this one, with -S -emit-llvm -fno-discard-value-names -fno-ident and:
//   loops-O0.ll: -O0 -Xclang -disable-O0-optnone
//   loops-O1.ll: -O1 -fno-builtin

void divide(int *restrict a, int *restrict b, int n) {
  for (int i = 0; i < n; i++)
    if (b[i]) a[i] /= b[i];
}

void saxpy(float *restrict y, const float *restrict x, float a, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

int sum_positive(const int *a, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) sum += a[i];
  return sum;
}

void classify(char *restrict out, const short *restrict in, unsigned n) {
  for (unsigned i = 0; i != n; i++) {
    switch (in[i]) {
    case 0: out[i] = 'z'; break;
    case 1: case 2: out[i] = 's'; break;
    case -1: continue;
    default: out[i] = (char)i;
    }
  }
}

int left[10], right[10];
void globals(void) {
  for (int i = 0; i < 10; i++) left[i] = right[i] > 3 && right[i] < 9 ? right[i] : i;
}

void bottom_tested(long *a, long n) {
  long i = 0;
  do a[i] = a[i] * 3 + 1; while (++i < n);
}

void downwards(int *restrict a, const int *restrict b, int n) {
  for (int i = n - 1; i >= 0; i--) a[i] = b[i] - b[i + 1];
}

void look_up(int *restrict out, const int *restrict table, const unsigned char *restrict index, int n) {
  for (int i = 0; i < n; i++) out[i] = table[index[i] & 3];
}

void every_other(short *a, int from, int to) {
  for (int i = from; i <= to; i += 2) a[i] = -a[i];
}

struct point { int x, y; };
void swap_fields(struct point *p, int n) {
  for (int i = 0; i < n; i++) { int x = p[i].x; p[i].x = p[i].y; p[i].y = x; }
}

void walk(int *restrict p, int n, const int *restrict scale) {
  for (int *end = p + (n & 15); p != end; p++) *p *= *scale;
}

int largest(const int *a, int n) {
  int best = -100;
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i];
  return best;
}

float dot(const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

void rows(int *restrict m, const int *restrict v, int h, int w) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) m[y * w + x] += v[x];
}

void count_down(char *restrict d, const char *restrict s, unsigned n) {
  while (n--) *d++ = *s++;
}
