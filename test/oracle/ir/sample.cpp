// Uses what makes C++ IR differ from C's: exceptions, virtual calls, templates and static objects.
struct Shape {
  virtual ~Shape() {}
  virtual long double area() const = 0;
};
template <class T> struct Square : Shape {
  T side;
  explicit Square(T side) : side(side) {}
  long double area() const override { return side * side; }
};
struct Failure { int code; };
thread_local int calls;
extern int source();
static Square<float> unit(source());

long double measure(const Shape &shape, long double (Shape::*how)() const) {
  static Square<int> spare(source());
  if (++calls > 9) throw Failure{calls};
  return (shape.*how)() + spare.area() + unit.area();
}

int größe(int side) noexcept {
  try {
    return measure(Square<int>(side), &Shape::area);
  } catch (const Failure &failure) {
    return __atomic_fetch_add(&calls, failure.code, __ATOMIC_ACQ_REL);
  }
}
