#include "instruction.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include <cstring>

namespace spillway {
namespace {

enum OperandKind : uint8_t { Virtual, Physical, Immediate, Label, FrameIndex, Spelled };
constexpr int FlagShift = 3, SubRegisterShift = 11, TieShift = 22;
/// A double holds no larger integer exactly.
constexpr int64_t LargestImmediate = int64_t(1) << 53;

unsigned flagsOf(const MachineOperand &MO) {
  const bool IsRenamable = MO.getReg().isPhysical() && MO.isRenamable();
  return unsigned(MO.isDef()) | MO.isImplicit() << 1 | MO.isKill() << 2 | MO.isDead() << 3 |
         MO.isUndef() << 4 | MO.isEarlyClobber() << 5 | IsRenamable << 6 | MO.isInternalRead() << 7;
}

/// The first word holds the kind, the flags, the sub-register and the register. Any other kind of
/// operand has its value in the last two.
uint64_t wordOf(const MachineOperand &MO, size_t Offset) {
  uint64_t Word = 0;
  std::memcpy(&Word, reinterpret_cast<const char *>(&MO) + Offset, sizeof Word);
  return Word;
}

void reportRegister(List &Out, const MachineInstr &MI, unsigned Index) {
  const MachineOperand &MO = MI.getOperand(Index);
  const Register Reg = MO.getReg();
  const uint64_t Tie = MO.isTied() && MO.isUse() ? MI.findTiedOperandIdx(Index) + 1 : 0;
  Out << ((Reg.isVirtual() ? Virtual : Physical) | flagsOf(MO) << FlagShift |
          MO.getSubReg() << SubRegisterShift | Tie << TieShift)
      << (Reg.isVirtual() ? Reg.virtRegIndex() : Reg.id());
}

void printMask(raw_ostream &Out, const uint32_t *Mask, const TargetRegisterInfo &TRI) {
  for (auto [Known, Name] : zip(TRI.getRegMasks(), TRI.getRegMaskNames()))
    if (Known == Mask) {
      Out << StringRef(Name).lower();
      return;
    }
  ListSeparator Comma(",");
  Out << "CustomRegMask(";
  for (unsigned Reg = 1; Reg < TRI.getNumRegs(); ++Reg)
    if (!MachineOperand::clobbersPhysReg(Mask, Reg))
      Out << Comma << printReg(Reg, &TRI);
  Out << ')';
}

/// As a .mir file has it.
void printOperand(raw_ostream &Out, const MachineInstr &MI, unsigned Index,
                  ModuleSlotTracker &Slots) {
  const MachineOperand &MO = MI.getOperand(Index);
  const TargetRegisterInfo *TRI = MI.getMF()->getSubtarget().getRegisterInfo();
  if (MO.isRegMask())
    printMask(Out, MO.getRegMask(), *TRI);
  else if (MO.isImm() && MI.isOperandSubregIdx(Index))
    MachineOperand::printSubRegIdx(Out, MO.getImm(), TRI);
  else if (MO.isImm())
    Out << MO.getImm();
  else
#if LLVM_VERSION_MAJOR >= 21
    MO.print(Out, Slots, LLT(), Index, false, false, false, 0, TRI);
#else
    MO.print(Out, Slots, LLT(), Index, false, false, false, 0, TRI, nullptr);
#endif
}

bool isPlainImmediate(const MachineInstr &MI, unsigned Index) {
  const MachineOperand &MO = MI.getOperand(Index);
  return MO.isImm() && MO.getImm() < LargestImmediate && MO.getImm() > -LargestImmediate &&
         !MI.isOperandSubregIdx(Index);
}

void reportClauses(List Out, const MachineInstr &MI, ModuleSlotTracker &Slots) {
  auto symbol = [&](StringRef Name, MCSymbol *Symbol) {
    if (Symbol)
      Out << printed([&](raw_ostream &OS) { MachineOperand::printSymbol(OS << Name, *Symbol); });
  };
  auto node = [&](StringRef Name, const MDNode *Node) {
    if (Node)
      Out << printed([&](raw_ostream &OS) { Node->printAsOperand(OS << Name, Slots); });
  };
  symbol("pre-instr-symbol ", MI.getPreInstrSymbol());
  symbol("post-instr-symbol ", MI.getPostInstrSymbol());
  node("heap-alloc-marker ", MI.getHeapAllocMarker());
  node("pcsections ", MI.getPCSections());
  if (MI.getCFIType())
    Out << "cfi-type " + utostr(MI.getCFIType());
  node("debug-location ", MI.getDebugLoc().getAsMDNode());
}

} // namespace

Hash hashOperands(const MachineInstr &MI, BlockNumbering IdOf) {
  Hash Sum;
  Sum << MI.getOpcode();
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isReg())
      Sum << wordOf(MO, 0);
    else if (MO.isImm())
      Sum << MO.getType() << MO.getImm();
    else if (MO.isMBB())
      Sum << MO.getType() << IdOf(*MO.getMBB()) << MO.getTargetFlags();
    else if (MO.isRegMask())
      Sum << MO.getRegMask();
    else
      Sum << hash_value(MO);
  }
  return Sum;
}

Hash hashTrailer(const MachineInstr &MI) {
  Hash Sum;
  Sum.both(uint64_t(MI.peekDebugInstrNum()) << 32 | (MI.getFlags() & ~MachineInstr::BundledSucc),
           reinterpret_cast<uintptr_t>(MI.getDebugLoc().getAsMDNode()));
  if (MI.getPreInstrSymbol() || MI.getPostInstrSymbol())
    Sum << MI.getPreInstrSymbol() << MI.getPostInstrSymbol();
  for (const MachineMemOperand *Access : MI.memoperands()) {
    const PseudoSourceValue *Area = Access->getPseudoValue();
    Sum << Access << Access->getOpaqueValue() << Access->getOffset()
        << (Log2(Access->getBaseAlign()) << 24 | Access->getFlags()) << Access->getAAInfo().TBAA;
    // Fixed objects are numbered from the newest, so each that is added renames the others.
    if (Area && isa<FixedStackPseudoSourceValue>(Area))
      Sum << MI.getMF()->getFrameInfo().getNumFixedObjects();
  }
  return Sum;
}

[[gnu::flatten]] Hash glanceAt(const MachineInstr &MI) {
  Hash Sum;
  Sum << MI.getOpcode();
  for (const MachineOperand &MO : MI.operands()) {
    // A register's last words link its uses. They are masked, as a branch would be mispredicted.
    const uint64_t Value = Hash().both(wordOf(MO, sizeof MO - 16), wordOf(MO, sizeof MO - 8)).Value;
    Sum << (wordOf(MO, 0) + (Value & -uint64_t(!MO.isReg())));
  }
  return Sum << hashTrailer(MI).Value;
}

void reportOperands(List Out, const MachineInstr &MI, BlockNumbering IdOf,
                    ModuleSlotTracker &Slots) {
  for (unsigned Index = 0; Index < MI.getNumOperands(); ++Index) {
    const MachineOperand &MO = MI.getOperand(Index);
    if (MO.isReg())
      reportRegister(Out, MI, Index);
    else if (isPlainImmediate(MI, Index))
      Out << unsigned(Immediate) << MO.getImm();
    else if (MO.isFI())
      Out << unsigned(FrameIndex) << MO.getIndex();
    else if (MO.isMBB() && !MO.getTargetFlags())
      Out << unsigned(Label) << IdOf(*MO.getMBB());
    else
      Out << unsigned(Spelled)
          << printed([&](raw_ostream &OS) { printOperand(OS, MI, Index, Slots); });
  }
}

void reportTrailer(List Out, const MachineInstr &MI, ModuleSlotTracker &Slots) {
  const MachineFunction &MF = *MI.getMF();
  Out << MI.getFlags() << MI.peekDebugInstrNum();
  reportClauses(Out.list(), MI, Slots);
  SmallVector<StringRef, 0> SyncScopes;
  for (const MachineMemOperand *Access : MI.memoperands())
    Out << printed([&](raw_ostream &OS) {
      Access->print(OS, Slots, SyncScopes, MF.getFunction().getContext(), &MF.getFrameInfo(),
                    MF.getSubtarget().getInstrInfo());
    });
}

} // namespace spillway
