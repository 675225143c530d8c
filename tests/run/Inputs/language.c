// The corners of C that give an interpreter trouble.
int printf(const char *, ...);
#define APART __attribute__((noinline))

struct flags { unsigned low : 3; int middle : 7; unsigned long high : 40; _Bool on : 1; };
struct mixed { char tag; double value; };
struct large { long cells[5]; };
struct __attribute__((packed)) tight { char a; int b; short c; };
union number { float real; unsigned bits; unsigned char bytes[4]; };
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

static _Thread_local int per_thread = 5;
static int started, table[4] = {1, 2, 3, 4}, *second = &table[1];
__attribute__((constructor)) static void start(void) { started = 1; }

APART static double total(const char *kinds, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, kinds);
  __builtin_va_copy(copy, list);
  double sum = __builtin_va_arg(copy, int);
  for (; *kinds; kinds++) switch (*kinds) {
    case 'i': sum += __builtin_va_arg(list, int); break;
    case 'd': sum += __builtin_va_arg(list, double); break;
    case 'L': sum += __builtin_va_arg(list, long double); break;
    case 'm': sum += __builtin_va_arg(list, struct mixed).value; break;
    case 'l': sum += __builtin_va_arg(list, struct large).cells[4]; break;
  }
  __builtin_va_end(copy), __builtin_va_end(list);
  return sum;
}

APART static struct large doubled(struct large given) {
  for (int i = 0; i < 5; i++) given.cells[i] *= 2;
  return given;
}

APART static struct mixed padded(char tag) {
  struct mixed made;
  made.tag = tag, made.value = tag / 4.0;
  return made;
}

APART static int evaluate(const char *code) {
  static void *const labels[] = {&&push, &&add, &&multiply, &&stop};
  int stack[8], top = 0;
  goto *labels[*code++ - '0'];
push: stack[top++] = *code++ - '0'; goto *labels[*code++ - '0'];
add: top--, stack[top - 1] += stack[top]; goto *labels[*code++ - '0'];
multiply: top--, stack[top - 1] *= stack[top]; goto *labels[*code++ - '0'];
stop: return stack[0];
}

APART static long triangle(int rows) {
  long sum = 0;
  for (int n = 1; n <= rows; n++) {
    int row[n];
    for (int i = 0; i < n; i++) row[i] = i * n;
    sum += row[n / 2] + row[n - 1];
  }
  return sum;
}

APART static int depth(int n) { volatile int here = n; return n ? depth(n - 1) + (here & 1) : 0; }
APART static const char *name(int n) {
  switch (n) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; default: return "many"; }
}

static void bits(volatile unsigned x) {
  int sum;
  long product;
  int carried = __builtin_add_overflow(x, 2147483647, &sum), overflowed = __builtin_mul_overflow(x, 1L << 40, &product);
  printf("%d %d %x %x %x %d %d %d %ld\n", __builtin_clz(x), __builtin_ctz(x), __builtin_bswap32(x), __builtin_bitreverse32(x),
         x << 7 | x >> 25, carried, sum, overflowed, product);
  __int128 wide = (__int128)x * x * x * -77;
  _BitInt(100) odd = wide / 1001;
  printf("%lld %lld %g %lld\n", (long long)(wide >> 50), (long long)(wide % 1000003), (double)wide, (long long)(odd >> 13));
}

int main(int argc, char **argv) {
  struct flags flags;
  flags.low = 13, flags.middle = -20, flags.high = 1UL << 39, flags.on = argc;
  printf("%u %d %lu %d %d\n", flags.low, flags.middle, (unsigned long)flags.high, flags.on, argv[1] == 0);
  volatile struct tight tight = {1, 2, 3};
  union number number = {.real = -1.5f};
  printf("%d %x %d %d %d %d\n", tight.b + tight.c, number.bits, number.bytes[3], started, per_thread++, second[1]);
  struct large large = {{1, 2, 3, 4, 5}};
  printf("%g\n", total("idLmlidddddddddi", 1, 2.5, 3.25L, padded(9), doubled(large), 6, .1, .2, .3, .4, .5, .6, .7, .8, .9, 7));
  printf("%ld %d %ld %d\n", large.cells[4], evaluate("030410723"), triangle(30), depth(20000));
  for (volatile int i = 0; i < 5; i++) printf("%s ", name(i));
  bits(0x12345670);
  volatile ints a = {1, -2, 3, -4};
  ints b = __builtin_shufflevector(a * a, a >> 1, 7, 0, 5, 2) + (a > 0);
  floats c = __builtin_convertvector(b, floats) / 3;
  printf("%d %d %d %d %a %x\n", b[0], b[1], b[2], b[3], c[3], ((ints)c)[0]);
  _Atomic int counter = 4;
  int expected = 9;
  counter += 5;
  printf("%d", __c11_atomic_compare_exchange_strong(&counter, &expected, 11, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  volatile _Float16 half = 0.1;
  printf(" %d %g %d\n", counter, (double)(_Float16)(half + half), *(int *)((unsigned long)table + 8));
  return 0;
}
