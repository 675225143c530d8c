// Coroutines, exceptions, virtual inheritance, atomics and templates, without any header, for any target.
namespace std {
template <class Result, class...> struct coroutine_traits { using promise_type = typename Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  void *frame = nullptr;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  operator coroutine_handle<>() const noexcept { return {frame}; }
};
} // namespace std

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

template <class T> struct Generator {
  struct promise_type {
    T current;
    Generator get_return_object() { return {this}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    Pause yield_value(T value) { current = value; return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  promise_type *promise;
};

enum class Fault : unsigned long long { Empty, Huge = ~0ull };
struct Shape { virtual ~Shape(); virtual double area() const = 0; unsigned sides : 5; };
struct Square : virtual Shape { double side = 0.7; double area() const override { return side * side; } };
struct Guard { Guard(); ~Guard(); };

thread_local Square scratch;
inline int calls;
double (Shape::*measure)() const = &Shape::area;

Generator<double> areas(const Shape *const *shapes, int count) {
  static Guard once;
  for (int i = 0; i < count; ++i) {
    Guard guard;
    try {
      if (!shapes[i]) throw Fault::Empty;
      __atomic_fetch_add(&calls, 1, __ATOMIC_ACQ_REL);
      co_yield [&]<class... Scale>(Scale... scale) { return (scale * ... * (shapes[i]->*measure)()); }(2, 1.5f);
    } catch (Fault) {
      scratch.side += dynamic_cast<const Square *>(shapes[0]) ? 1 : 2;
    } catch (...) {
      co_return;
    }
  }
}
