; The IR of tail-duplication.c, with line tables.
source_filename = "tail-duplication.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define dso_local i32 @scan(ptr readonly captures(none) %cells, i32 %rows, i32 %columns, i32 %limit) #0 !dbg !10 {
entry:
  %cmp19 = icmp sgt i32 %rows, 0, !dbg !13
  br i1 %cmp19, label %for.cond1.preheader.lr.ph, label %for.cond.cleanup, !dbg !14

for.cond1.preheader.lr.ph:                        ; preds = %entry
  %cmp214 = icmp sgt i32 %columns, 0
  %0 = add i32 %columns, -1, !dbg !14
  %1 = zext i32 %0 to i64, !dbg !14
  %2 = shl nuw nsw i64 %1, 2, !dbg !14
  br label %for.cond1.preheader, !dbg !14

for.cond1.preheader:                              ; preds = %for.cond1.preheader.lr.ph, %for.cond.cleanup3
  %cells.addr.022 = phi ptr [ %cells, %for.cond1.preheader.lr.ph ], [ %cells.addr.1.lcssa, %for.cond.cleanup3 ]
  %row.021 = phi i32 [ 0, %for.cond1.preheader.lr.ph ], [ %inc, %for.cond.cleanup3 ]
  %total.020 = phi i32 [ 0, %for.cond1.preheader.lr.ph ], [ %total.1.lcssa, %for.cond.cleanup3 ]
  br i1 %cmp214, label %for.body4, label %for.cond.cleanup3, !dbg !15

for.cond.cleanup:                                 ; preds = %for.cond.cleanup3, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %total.1.lcssa, %for.cond.cleanup3 ], !dbg !16
  ret i32 %total.0.lcssa, !dbg !17

for.cond.cleanup3.loopexit:                       ; preds = %if.end
  %3 = getelementptr i8, ptr %cells.addr.022, i64 %2, !dbg !18
  %scevgep = getelementptr i8, ptr %3, i64 4, !dbg !18
  br label %for.cond.cleanup3, !dbg !19

for.cond.cleanup3:                                ; preds = %for.cond.cleanup3.loopexit, %for.cond1.preheader
  %total.1.lcssa = phi i32 [ %total.020, %for.cond1.preheader ], [ %total.2, %for.cond.cleanup3.loopexit ], !dbg !16
  %cells.addr.1.lcssa = phi ptr [ %cells.addr.022, %for.cond1.preheader ], [ %scevgep, %for.cond.cleanup3.loopexit ]
  %inc = add nuw nsw i32 %row.021, 1, !dbg !19
  %exitcond.not = icmp eq i32 %inc, %rows, !dbg !20
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.cond1.preheader, !dbg !21, !llvm.loop !22

for.body4:                                        ; preds = %for.cond1.preheader, %if.end
  %cells.addr.117 = phi ptr [ %incdec.ptr, %if.end ], [ %cells.addr.022, %for.cond1.preheader ]
  %left.016 = phi i32 [ %dec, %if.end ], [ %columns, %for.cond1.preheader ]
  %total.115 = phi i32 [ %total.2, %if.end ], [ %total.020, %for.cond1.preheader ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %cells.addr.117, i64 4, !dbg !27
  %4 = load i32, ptr %cells.addr.117, align 4, !dbg !28, !tbaa !6
  %cmp5 = icmp sgt i32 %4, %limit, !dbg !29
  br i1 %cmp5, label %if.then, label %if.else, !dbg !30

if.then:                                          ; preds = %for.body4
  call void @flush(i32 %row.021) #2, !dbg !31
  br label %if.end, !dbg !31

if.else:                                          ; preds = %for.body4
  %div = sdiv i32 %4, %limit, !dbg !32
  %add = add nsw i32 %div, %total.115, !dbg !33
  br label %if.end

if.end:                                           ; preds = %if.else, %if.then
  %total.2 = phi i32 [ %total.115, %if.then ], [ %add, %if.else ], !dbg !34
  %dec = add nsw i32 %left.016, -1, !dbg !35
  %cmp2 = icmp sgt i32 %left.016, 1, !dbg !36
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3.loopexit, !dbg !37, !llvm.loop !38
}

declare !dbg !40 dso_local void @flush(i32) #1

attributes #0 = { nounwind "frame-pointer"="non-leaf-no-reserve" "target-cpu"="generic" }
attributes #1 = { "frame-pointer"="non-leaf-no-reserve" "target-cpu"="generic" }
attributes #2 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5}
!llvm.errno.tbaa = !{!6}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "tail-duplication.c", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"frame-pointer", i32 4}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C/C++ TBAA"}
!10 = distinct !DISubprogram(name: "scan", scope: !1, file: !1, line: 4, type: !11, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!11 = !DISubroutineType(types: !12)
!12 = !{}
!13 = !DILocation(line: 6, scope: !10, atomGroup: 20, atomRank: 1)
!14 = !DILocation(line: 6, scope: !10, atomGroup: 21, atomRank: 1)
!15 = !DILocation(line: 7, scope: !10, atomGroup: 19, atomRank: 1)
!16 = !DILocation(line: 5, scope: !10, atomGroup: 1, atomRank: 1)
!17 = !DILocation(line: 15, scope: !10, atomGroup: 17, atomRank: 1)
!18 = !DILocation(line: 7, scope: !10)
!19 = !DILocation(line: 6, scope: !10, atomGroup: 14, atomRank: 2)
!20 = !DILocation(line: 6, scope: !10, atomGroup: 3, atomRank: 1)
!21 = !DILocation(line: 6, scope: !10, atomGroup: 4, atomRank: 1)
!22 = distinct !{!22, !23, !24, !25, !26}
!23 = !DILocation(line: 6, scope: !10)
!24 = !DILocation(line: 14, scope: !10)
!25 = !{!"llvm.loop.mustprogress"}
!26 = !{!"llvm.loop.unroll.disable"}
!27 = !DILocation(line: 8, scope: !10, atomGroup: 9, atomRank: 2)
!28 = !DILocation(line: 8, scope: !10, atomGroup: 8, atomRank: 2)
!29 = !DILocation(line: 9, scope: !10, atomGroup: 10, atomRank: 2)
!30 = !DILocation(line: 9, scope: !10, atomGroup: 10, atomRank: 1)
!31 = !DILocation(line: 10, scope: !10)
!32 = !DILocation(line: 12, scope: !10)
!33 = !DILocation(line: 12, scope: !10, atomGroup: 11, atomRank: 2)
!34 = !DILocation(line: 0, scope: !10)
!35 = !DILocation(line: 7, scope: !10, atomGroup: 12, atomRank: 2)
!36 = !DILocation(line: 7, scope: !10, atomGroup: 6, atomRank: 1)
!37 = !DILocation(line: 7, scope: !10, atomGroup: 7, atomRank: 1)
!38 = distinct !{!38, !18, !39, !25, !26}
!39 = !DILocation(line: 13, scope: !10)
!40 = !DISubprogram(name: "flush", scope: !1, file: !1, line: 1, type: !11, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
