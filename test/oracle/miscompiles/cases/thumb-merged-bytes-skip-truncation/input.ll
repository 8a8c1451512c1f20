target triple = "thumbv7m-unknown-linux-gnueabi"

define void @put_length(i16 %length, ptr %header) {
  %low = trunc i16 %length to i8
  %field = trunc i16 %length to i12
  %upper = lshr i12 %field, 8
  %high = trunc i12 %upper to i8
  store i8 %low, ptr %header, align 1
  %second = getelementptr i8, ptr %header, i32 1
  store i8 %high, ptr %second, align 1
  ret void
}
