// Reports what a machine function has besides its code: frame, pools, jump tables and properties.
#pragma once

#include "instruction.h"
#include "llvm/CodeGen/MachineFunction.h"
#include <vector>

namespace spillway {

class TableShadow {
public:
  explicit TableShadow(const MachineFunction &MF) : MF(MF) {}

  /// Reports the objects and constants that are new, since instructions may name them.
  void reportAdditions(ModuleSlotTracker &Slots);
  void reportJumpTables(BlockNumbering IdOf);
  /// Reports whatever differs.
  void reportAll(BlockNumbering IdOf, ModuleSlotTracker &Slots);
  /// Reports the target's own record of the function, if it differs. It is slow to print.
  void reportTargetInfo();

private:
  void reportObjects();
  void reportVariables();
  void reportConstants(ModuleSlotTracker &Slots);
  void reportFrame(BlockNumbering IdOf);
  void reportProperties();
  void reportLiveIns();
  void reportSubstitutions();

  const MachineFunction &MF;
  DenseMap<int, uint64_t> Objects;
  size_t ObjectCount = 0, ConstantCount = 0, SubstitutionCount = 0;
  uint64_t Variables = Hash().Value, JumpTables = 0, Frame = 0, Properties = 0, LiveIns = 0;
  std::string TargetInfo;
};

} // namespace spillway
