target triple = "aarch64-unknown-linux-gnu"

declare void @llvm.memmove.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare swiftcc i8* @buffer(i8** swifterror)
define swiftcc void @copy(i8* %from, i64 %n, i8** swifterror %error) {
  %to = call swiftcc i8* @buffer(i8** swifterror %error)
  store i8* null, i8** %error
  tail call void @llvm.memmove.p0i8.p0i8.i64(i8* %to, i8* %from, i64 %n, i1 false)
  ret void
}
