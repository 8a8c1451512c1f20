// A shadow of a machine function: what the stream has said of it so far.
//
// Hooks only mark what LLVM is about to touch. It is reported when LLVM turns to something else,
// since `BuildMI` inserts an instruction first and gives it its operands afterwards. Inline
// setters and calls within one object file pass no hook, so `reportAll` compares the hash of
// everything at the end of each pass.
#pragma once

#include "ir.h"
#include "tables.h"
#include "llvm/ADT/SetVector.h"

namespace spillway {

class Shadow {
public:
  Shadow(const MachineFunction &MF, IrWatcher &Ir);

  const MachineFunction &MF;

  /// Numbers that are never used again, as LLVM's addresses and block numbers are.
  unsigned idOf(const MachineInstr &MI);
  unsigned idOf(const MachineBasicBlock &MBB);

  bool isMarked(const MachineInstr &MI) const { return MarkedInstrs.contains(&MI); }
  void mark(const MachineInstr &MI) { MarkedInstrs.insert(&MI); }
  /// For an instruction that is about to enter a block, leave it, or move.
  void markPlace(const MachineInstr &MI);
  void markEdges(const MachineBasicBlock &MBB) { MarkedBlocks.insert(&MBB); }
  /// A block that is entering the layout is reported anew, with all that it holds.
  void markLayout(const MachineBasicBlock *Entering = nullptr);
  void forget(const MachineInstr &MI);
  void forget(const MachineBasicBlock *Deleted);

  void reportMarked();
  void reportAll();
  /// For the end of a pass.
  void reportAllAndTargetInfo();
  /// Reports a virtual register's class, if that is news.
  void reportRegister(Register Reg);

private:
  struct InstrShadow {
    unsigned Id = 0;
    /// The block that the stream has it in, or 0.
    unsigned Block = 0;
    uint64_t Operands = 0, Trailer = 0;
  };

  struct BlockShadow {
    unsigned Id = 0;
    /// Of its label without its number; of all its label, its edges and its live-ins; of its
    /// instructions; and of their order alone.
    uint64_t Label = 0, Head = 0, Code = 0, Order = 0;

    void forgetCode() { Code = Order = 0; }
  };

  InstrShadow &shadowOf(const MachineInstr &MI);
  BlockShadow &shadowOf(const MachineBasicBlock &MBB);
  void reportContent(const MachineInstr &MI, InstrShadow &Known);
  void reportPlace(const MachineInstr &MI);
  void reportRemovals();
  void reportLayout(bool WithAllHeads);
  bool reportHead(const MachineBasicBlock &MBB, BlockShadow &Known);
  void reportCode(const MachineBasicBlock &MBB, BlockShadow &Known);
  void reportEdges(const MachineBasicBlock &MBB);
  void reportRegisters();

  IrWatcher &Ir;
  TableShadow Tables;
  DenseMap<const MachineInstr *, InstrShadow> Instrs;
  /// A block's shadow stays where it is while others are added.
  DenseMap<const MachineBasicBlock *, BlockShadow *> Blocks;
  BumpPtrAllocator BlockStore;
  std::vector<uint64_t> Registers;
  unsigned LastInstr = 0, LastBlock = 0, BlockNumbers = 0, DeletedBlocks = 0;
  uint64_t Layout = 0;

  SmallSetVector<const MachineInstr *, 8> MarkedInstrs;
  SmallSetVector<const MachineBasicBlock *, 4> MarkedBlocks;
  SmallVector<unsigned> DeletedInstrs;
  bool IsLayoutMarked = false, HasNews = true;
};

} // namespace spillway
