target triple = "aarch64-unknown-linux-gnu"

define void @twice(<4 x double>* %p, i64 %n, <2 x double>* %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %re = phi <2 x double> [ zeroinitializer, %entry ], [ %re2, %loop ]
  %im = phi <2 x double> [ zeroinitializer, %entry ], [ %im2, %loop ]
  %at = getelementptr <4 x double>, <4 x double>* %p, i64 %i
  %v = load <4 x double>, <4 x double>* %at, align 8
  %a = shufflevector <4 x double> %v, <4 x double> poison, <2 x i32> <i32 0, i32 2>
  %b = shufflevector <4 x double> %v, <4 x double> poison, <2 x i32> <i32 1, i32 3>
  %re1 = fadd fast <2 x double> %re, %a
  %re2 = fadd fast <2 x double> %re1, %a
  %im1 = fadd fast <2 x double> %im, %b
  %im2 = fadd fast <2 x double> %im1, %b
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %x = call fast double @llvm.vector.reduce.fadd.v2f64(double 0.0, <2 x double> %re2)
  %y = call fast double @llvm.vector.reduce.fadd.v2f64(double 0.0, <2 x double> %im2)
  %r0 = insertelement <2 x double> poison, double %x, i32 0
  %r1 = insertelement <2 x double> %r0, double %y, i32 1
  store <2 x double> %r1, <2 x double>* %out, align 8
  ret void
}
declare double @llvm.vector.reduce.fadd.v2f64(double, <2 x double>)
