// Loops of many shapes for clang's vectorizers. The lengths leave a partial last vector.
int printf(const char *, ...);
#define KERNEL __attribute__((noinline))
#define EACH for (long i = 0; i < n; i++)
enum { N = 77 };
struct pixel { unsigned char red, green, blue; };

KERNEL long dot(long n, const short *a, const signed char *b) { long sum = 0; EACH sum += a[i] * b[i]; return sum; }
KERNEL void clamp(long n, short *a) { EACH { int v = a[i] * 300; a[i] = v > 32767 ? 32767 : v < -32768 ? -32768 : v; } }
KERNEL void grey(long n, int *restrict a, const struct pixel *restrict p) { EACH a[i] = (p[i].red + 2 * p[i].green + p[i].blue) / 4; }
KERNEL void tint(long n, struct pixel *restrict p, const int *restrict a) { EACH p[i] = (struct pixel){a[i], a[i] >> 1, i}; }
KERNEL void strided(long n, int *restrict a, const int *restrict b, long step) { EACH a[i] += b[i * step]; }
KERNEL void column(long n, int *restrict a, const int *restrict b) { EACH a[i] -= b[i * 9]; }
KERNEL void overlapping(long n, int *a, const int *b) { EACH a[i] = b[i] * 3 % 1001; }
KERNEL int any(long n, const int *a) { int found = 0; EACH found |= a[i] == 17; return found; }
KERNEL long last(long n, const int *a) { long at = -1; EACH if (a[i] % 5 == 0) at = i; return at; }
KERNEL int count(long n, const double *x) { int seen = 0; EACH seen += x[i] > 2.5; return seen; }
KERNEL unsigned product(long n, const int *a) { unsigned p = 1; EACH p *= a[i] | 1; return p; }
KERNEL void convert(long n, double *restrict x, const int *restrict a) { EACH x[i] = __builtin_fabs(a[i] / 7.0) + (float)i; }
KERNEL void rounded(long n, int *restrict a, const double *restrict x) { EACH if (x[i] < 90) a[i] = (int)__builtin_floor(x[i]); }
KERNEL void mix(long n, unsigned *a) { EACH a[i] = __builtin_popcount(a[i]) + (a[i] << 3 | a[i] >> 29) % 999 + i; }
KERNEL void backwards(long n, int *a) { for (long i = n - 1; i > 0; i--) if (a[i] & 1) a[i] = a[i - 1] + 1; }
KERNEL int carried(long n, int *restrict a, const int *restrict b) { int v = 0; EACH { v = b[i] - 2; a[i] ^= v; } return v; }

static int a[N + 4], b[9 * N];
static short s[N];
static signed char c[N];
static double x[N];
static struct pixel p[N];

KERNEL long find(int wanted) { for (long i = 0; i < N; i++) if (a[i] == wanted) return i; return -1; }

int main(void) {
  for (int i = 0; i < 9 * N; i++) b[i] = i * 37 % 101 - 50;
  for (int i = 0; i < N; i++) s[i] = i * 5 - 200, c[i] = i * 7, p[i] = (struct pixel){i, 3 * i, 7 * i};
  for (long n = 0; n <= N; n += 11) {
    clamp(n / 2, s), grey(n, a, p), strided(n, a, b, 1 + n % 3), column(n, a, b), overlapping(n, a + n % 4, a + 1);
    convert(n, x, a), rounded(n, a, x), mix(n, (unsigned *)a), backwards(n, a), tint(n, p, a);
    int kept = carried(n, a, b);
    printf("%ld %d %ld %d %u %d %ld\n", dot(n, s, c), any(n, a), last(n, a), count(n, x), product(n, a), kept, find(a[n / 2]));
  }
  return 0;
}
