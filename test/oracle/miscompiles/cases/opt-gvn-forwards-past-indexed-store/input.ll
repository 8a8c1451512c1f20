target triple = "x86_64-unknown-linux-gnu"

define i16 @latest(i1 %wide, i64 %index, i16 %value) {
entry:
  %cell = alloca i16
  store i16 11, ptr %cell
  br i1 %wide, label %copy, label %middle
copy:
  %both = load i32, ptr %cell
  store i32 %both, ptr %cell
  br label %middle
middle:
  br i1 %wide, label %out, label %update
update:
  %at = getelementptr i16, ptr %cell, i64 %index
  store i16 %value, ptr %at
  br label %out
out:
  %r = load i16, ptr %cell
  ret i16 %r
}
