// Loops over memory, arithmetic and calls, for timing `irpad run`. It never ends: give it `--steps`.
enum { N = 200000 };
static char composite[N];
volatile double sink;

static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  for (volatile int depth = 24;;) {
    for (int i = 0; i < N; i++) composite[i] = 0;
    for (int i = 2; i < N; i++)
      if (!composite[i])
        for (int j = 2 * i; j < N; j += i) composite[j] = 1;
    unsigned hash = 1;
    double sum = 0;
    for (int i = 0; i < N; i++) hash = hash * 31 + (hash >> 7) + composite[i], sum += hash % 7 * 0.5;
    sink = sum + fibonacci(depth);
  }
}
