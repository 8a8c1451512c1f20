// Follows the pipeline from pass to pass, and turns what the hooks see into events.
#pragma once

#include "allocator.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/Pass.h"
#include <optional>

namespace spillway {

class Watcher {
public:
  /// The module's text is reported at once, with each function's IR.
  Watcher(const Module &M, MachineModuleInfo &Machine);

  /// Null until the module has been through the passes' initialisation.
  static inline Watcher *Current = nullptr;

  void reportIr(const Function &F, unsigned Pass, bool SpansFunctions);
  void afterModulePass(unsigned Pass);
  void beforeMachinePass(const Pass &P, const Function &F);
  void afterMachinePass(const Function &F);
  void finishFunction(const Function &F);
  void finishModule();

  /// These are for the hooks. They do nothing unless a pass is being followed edit by edit.
  static void rewriting(const MachineInstr *MI);
  static void clearingKills(const MachineInstr &MI);
  static void placing(StringRef Action, const MachineInstr &MI, const MachineInstr *End = nullptr);
  static void copied(const MachineInstr &Original, const MachineInstr &Copy);
  static void replacing(Register Reg);
  static void relinking(const MachineBasicBlock &MBB, const MachineBasicBlock *Other = nullptr);
  static void arranging(StringRef Action, const MachineBasicBlock &MBB);
  static void splitting(const MachineBasicBlock &From);
  static void hasSplit(const MachineBasicBlock &From, const MachineBasicBlock *Middle);
  static void considering(const MachineInstr &MI);
  static void considering(const MachineBasicBlock &MBB);
  static void deleting(const MachineFunction &MF, const MachineInstr &MI);
  static void deleted(const MachineFunction &MF, const MachineBasicBlock *MBB);

  static void allocating(VirtRegMap &Map, LiveIntervals &Intervals, LiveRegMatrix &Matrix);
  static void taking(Register Reg, const RegisterClassInfo &Classes, const void *Caller);
  static void assigning(StringRef Action, Register Reg, MCRegister Physical);

  /// The function whose edits are being followed, and its allocator while that runs.
  static inline Shadow *Code = nullptr;
  static inline std::optional<AllocatorWatcher> Allocator;

private:
  Shadow *shadowOf(const Function &F);
  static bool follows(const MachineBasicBlock *MBB) {
    return Code && MBB && MBB->getParent() == &Code->MF;
  }
  static void beginEdit(StringRef Action, unsigned Subject);

  const Module &M;
  MachineModuleInfo &Machine;
  IrWatcher Ir;
  DenseMap<const MachineFunction *, std::unique_ptr<Shadow>> Shadows;
  DenseSet<const Function *> Finished;
  /// The stream's number for the function of the last machine pass, until that is finished.
  unsigned Unfinished = 0;
  bool IsReporting = false;
};

/// The number of a pass in the stream.
unsigned passNumber(const Pass &P);

} // namespace spillway
