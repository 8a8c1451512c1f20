source_filename = "every-construct.c"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-unknown-none-eabi"

module asm ".set answer, 42"

%pair = type { i32, ptr }
%"class.std::box<int>" = type <{ i8, [3 x %pair] }>
%hidden = type opaque

$shared = comdat any

@0 = private unnamed_addr constant [6 x i8] c"a\22;\\\FF\00", align 1
@"caf\C3\A9" = internal global %pair { i32 -1, ptr getelementptr inbounds (i8, ptr @0, i32 2) }, section ".data.x", align 8
@shared = linkonce_odr hidden global %"class.std::box<int>" zeroinitializer, comdat
@labels = internal constant [1 x ptr] [ptr blockaddress(@jumps, %4)]
@outside = external thread_local(initialexec) global %hidden
@other = weak alias i32, ptr @shared
@summer = alias i32 (i32, i32), ptr @integers

define dso_local range(i32 0, 9) i32 @integers(i32 noundef signext %a, i32 %0) local_unnamed_addr #0 !dbg !4 {
  %2 = add nuw nsw i32 %a, -7, !dbg !7
    #dbg_value(i32 %2, !6, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !7)
    #dbg_value(!DIArgList(i32 %a, i32 %2), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  %"odd name" = sdiv exact i32 %2, %0
  %3 = or disjoint i32 %"odd name", ptrtoint (ptr @0 to i32)
  %4 = zext nneg i32 %3 to i129
  %5 = icmp samesign ult i129 %4, 340282366920938463463374607431768211455
  %6 = select i1 %5, i32 undef, i32 poison
  %7 = freeze i32 %6
  ret i32 %7, !dbg !7
}

define void @floats(ptr %p, float %x) {
entry:
  %a = fadd fast float %x, 1.500000e+00
  %b = fmul nnan arcp float %a, 0x3FB99999A0000000
  %c = fneg float %b
  %d = fcmp uno float %c, 0x7FF8000020000000
  store float 0x36A0000000000000, ptr %p, align 4
  store double -0.000000e+00, ptr %p, align 8
  store double 1.000000e+100, ptr %p, align 8
  store half 0xH3C00, ptr %p, align 2
  store bfloat 0xR3F80, ptr %p, align 2
  store fp128 0xL00000000000000013FFF000000000000, ptr %p, align 8
  store x86_fp80 0xK3FFF8000000000000000, ptr %p, align 8
  ret void
}

define <2 x i1> @aggregates(<4 x i16> %v, ptr byval(%pair) align 4 %p) {
entry:
  %lane = extractelement <4 x i16> %v, i32 1
  %w = insertelement <4 x i16> splat (i16 3), i16 %lane, i64 0
  %half = shufflevector <4 x i16> %w, <4 x i16> zeroinitializer, <2 x i32> <i32 0, i32 poison>
  %many = getelementptr i8, ptr %p, <2 x i16> %half
  %s = insertvalue { i8, [2 x i16] } { i8 1, [2 x i16] [i16 2, i16 3] }, i16 %lane, 1, 0
  %t = extractvalue { i8, [2 x i16] } %s, 1
  store %"class.std::box<int>" <{ i8 1, [3 x %pair] zeroinitializer }>, ptr %p, align 1
  %same = icmp eq <2 x ptr> %many, zeroinitializer
  ret <2 x i1> %same
}

define i32 @memory(i32 %n, ...) {
entry:
  %list = alloca ptr, align 4
  %room = alloca %pair, i32 %n, align 8
  %field = getelementptr inbounds nuw %pair, ptr %room, i32 0, i32 1
  %x = va_arg ptr %list, i32
  %y = load atomic volatile i32, ptr %field syncscope("singlethread") acquire, align 4, !range !8
  store atomic i32 %y, ptr %room release, align 4
  fence seq_cst
  %old = cmpxchg weak volatile ptr %room, i32 %x, i32 %y acq_rel monotonic, align 4
  %z = atomicrmw volatile umax ptr %room, i32 1 seq_cst, align 4
  %r = musttail call i32 (i32, ...) @memory(i32 %z, ...)
  ret i32 %r
}

define i8 @jumps(i32 %0, ptr %1) {
  switch i32 %0, label %3 [
    i32 1, label %4
    i32 -2, label %4
  ]

3:
  indirectbr ptr %1, [label %4, label %5]

4:
  %from = phi i8 [ 1, %2 ], [ 1, %2 ], [ 2, %3 ]
  ret i8 %from

5:
  callbr void asm sideeffect "b ${0:l}\0A", "!i"() to label %6 [label %"no way"]

6:
  br i1 true, label %5, label %"no way", !prof !9

"no way":
  unreachable
}

define void @calls(ptr %f) personality ptr @handler {
entry:
  %x = tail call fastcc noundef i32 %f(ptr nonnull dereferenceable(4) @shared, i8 zeroext 1) #0
  call void @llvm.assume(i1 true) [ "align"(ptr %f, i32 4), "nonnull"(ptr %f) ]
  %sp = call i32 @llvm.read_register.i32(metadata !10)
  %y = invoke i32 (...) @handler(i32 %x, double 2.000000e+00) to label %done unwind label %pad

done:
  ret void

pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @funclets() to label %done unwind label %clean

clean:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %choose

choose:
  %s = catchswitch within none [label %catch] unwind to caller

catch:
  %h = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %h to label %done

done:
  ret void
}

declare i32 @handler(...)
declare i32 @__CxxFrameHandler3(...)
declare void @llvm.assume(i1 noundef)
declare i32 @llvm.read_register.i32(metadata)

attributes #0 = { nounwind memory(argmem: read) alignstack=8 "frame-pointer"="all" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "every-construct.c", directory: "a (b), c")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{!5})
!4 = distinct !DISubprogram(name: "integers", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "sum", scope: !4, file: !1, line: 2, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !4)
!8 = !{i32 0, i32 10}
!9 = !{!"branch_weights", i32 1, i32 3}
!10 = !{!"sp"}
