// What LLVM 16 to 22 spell differently.
#pragma once

#include "llvm/CodeGen/LiveRegMatrix.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Target/TargetMachine.h"

namespace spillway {
using namespace llvm;

#if LLVM_VERSION_MAJOR >= 18
constexpr auto AssemblyFile = CodeGenFileType::AssemblyFile;
#else
constexpr auto AssemblyFile = CGFT_AssemblyFile;
#endif

#if LLVM_VERSION_MAJOR >= 20
using CodeGenerator = TargetMachine;
#else
using CodeGenerator = LLVMTargetMachine;
#endif

#if LLVM_VERSION_MAJOR >= 22
using Unit = MCRegUnit;
#else
using Unit = unsigned;
#endif

/// A triple as modules and the target registry take it.
inline auto tripleArgument(const Triple &Name) {
#if LLVM_VERSION_MAJOR >= 21
  return Name;
#else
  return Name.str();
#endif
}

/// In the order of their lanes, which is the same for every register of a class.
inline SmallVector<unsigned, 8> unitsOf(const TargetRegisterInfo &TRI, MCRegister Reg) {
  SmallVector<std::pair<LaneBitmask, unsigned>, 8> Units;
  for (MCRegUnitMaskIterator Each(Reg, &TRI); Each.isValid(); ++Each)
    Units.emplace_back((*Each).second, static_cast<unsigned>((*Each).first));
  sort(Units);
  return SmallVector<unsigned, 8>(make_second_range(Units));
}

inline unsigned bitsOf(const TargetRegisterInfo &TRI, const TargetRegisterClass &Class) {
#if LLVM_VERSION_MAJOR >= 18
  return TRI.getRegSizeInBits(Class).getKnownMinValue();
#else
  return TRI.getRegSizeInBits(Class);
#endif
}

inline const TargetRegisterClass *operandClass(const MachineFunction &MF, const MCInstrDesc &Desc,
                                               unsigned Index) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
#if LLVM_VERSION_MAJOR >= 22
  return Subtarget.getInstrInfo()->getRegClass(Desc, Index);
#else
  return Subtarget.getInstrInfo()->getRegClass(Desc, Index, Subtarget.getRegisterInfo(), MF);
#endif
}

/// The blocks of the prologue and of the epilogues, where shrink wrapping has chosen them.
inline std::pair<SmallVector<MachineBasicBlock *>, SmallVector<MachineBasicBlock *>>
savesAndRestores(const MachineFrameInfo &Frame) {
#if LLVM_VERSION_MAJOR >= 22
  return {SmallVector<MachineBasicBlock *>(make_first_range(Frame.getSavePoints())),
          SmallVector<MachineBasicBlock *>(make_first_range(Frame.getRestorePoints()))};
#else
  auto listed = [](MachineBasicBlock *Block) {
    return SmallVector<MachineBasicBlock *>(Block ? 1 : 0, Block);
  };
  return {listed(Frame.getSavePoint()), listed(Frame.getRestorePoint())};
#endif
}

/// The variables that live in a frame object for all their life, each after the object's index.
inline SmallVector<std::pair<int, const DILocalVariable *>>
frameVariables(const MachineFunction &MF) {
  SmallVector<std::pair<int, const DILocalVariable *>> Variables;
#if LLVM_VERSION_MAJOR >= 17
  for (const auto &Each : MF.getInStackSlotVariableDbgInfo())
    Variables.emplace_back(Each.getStackSlot(), Each.Var);
#else
  for (const auto &Each : MF.getVariableDbgInfo())
    Variables.emplace_back(Each.Slot, Each.Var);
#endif
  return Variables;
}

} // namespace spillway
