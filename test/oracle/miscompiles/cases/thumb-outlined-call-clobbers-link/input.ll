target triple = "thumbv7m-none-linux-gnueabi"

@small = external dso_local global [4 x [36 x i8]], align 4
@large = external dso_local global [4 x [36 x i8]], align 4
declare void @complain()
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
define void @load(i8* %to, i32 %kind, i8 zeroext %row) minsize optsize noimplicitfloat nounwind {
entry:
  %state = getelementptr inbounds i8, i8* %to, i32 40
  %size = getelementptr inbounds i8, i8* %to, i32 38
  %i = zext i8 %row to i32
  switch i32 %kind, label %other [ i32 1, label %one
                                   i32 2, label %two ]
one:
  store i8 1, i8* %state
  %a = getelementptr inbounds [4 x [36 x i8]], [4 x [36 x i8]]* @small, i32 0, i32 %i, i32 0
  store i8 31, i8* %size
  %t1 = getelementptr inbounds i8, i8* %to, i32 4
  tail call void @llvm.memcpy.p0i8.p0i8.i32(i8* align 1 %t1, i8* align 4 %a, i32 31, i1 false)
  br label %done
two:
  store i8 1, i8* %state
  %b = getelementptr inbounds [4 x [36 x i8]], [4 x [36 x i8]]* @large, i32 0, i32 %i, i32 0
  store i8 31, i8* %size
  %t2 = getelementptr inbounds i8, i8* %to, i32 4
  tail call void @llvm.memcpy.p0i8.p0i8.i32(i8* align 1 %t2, i8* align 4 %b, i32 31, i1 false)
  br label %done
other:
  tail call void @complain()
  tail call void asm sideeffect "", ""()
  br label %done
done:
  ret void
}
