/** Wraps a function so that it is not run again while its arguments are identical to the last. */
export function remembered<Arguments extends readonly unknown[], Result>(
  compute: (...all: Arguments) => Result,
): (...all: Arguments) => Result {
  let last: { all: Arguments; result: Result } | undefined;
  return (...all) => {
    if (!last?.all.every((each, at) => each === all[at])) last = { all, result: compute(...all) };
    return last.result;
  };
}
