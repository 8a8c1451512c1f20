#include "shadow.h"
#include "target.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace spillway {
namespace {

/// A function of up to this many instructions is compared whole after every edit.
constexpr unsigned SmallFunction = 200;

/// A block has no number while it is outside its function's layout.
bool isInLayout(const MachineBasicBlock *MBB) { return MBB && MBB->getNumber() >= 0; }

/// Of all that a label says besides the block's number.
Hash hashLabel(const MachineBasicBlock &MBB) {
  const MBBSectionID Section = MBB.getSectionID();
  Hash Sum;
  Sum << MBB.getBasicBlock() << (uint64_t(Section.Type) << 32 | Section.Number)
      << (Log2(MBB.getAlignment()) << 5 | MBB.isEHPad() << 4 | MBB.isEHFuncletEntry() << 3 |
          MBB.isMachineBlockAddressTaken() << 2 | MBB.isIRBlockAddressTaken() << 1 |
          MBB.isInlineAsmBrIndirectTarget());
#if LLVM_VERSION_MAJOR >= 18
  Sum << MBB.getCallFrameSize();
#endif
  return Sum;
}

} // namespace

Shadow::Shadow(const MachineFunction &MF, IrWatcher &Ir) : MF(MF), Ir(Ir), Tables(MF) {
  describeTarget(MF);
}

Shadow::InstrShadow &Shadow::shadowOf(const MachineInstr &MI) {
  InstrShadow &Known = Instrs[&MI];
  if (!Known.Id)
    Known.Id = ++LastInstr;
  return Known;
}

Shadow::BlockShadow &Shadow::shadowOf(const MachineBasicBlock &MBB) {
  BlockShadow *&Known = Blocks[&MBB];
  if (!Known)
    Known = new (BlockStore) BlockShadow{++LastBlock};
  return *Known;
}

unsigned Shadow::idOf(const MachineInstr &MI) { return shadowOf(MI).Id; }
unsigned Shadow::idOf(const MachineBasicBlock &MBB) { return shadowOf(MBB).Id; }

void Shadow::markLayout(const MachineBasicBlock *Entering) {
  IsLayoutMarked = true;
  if (Entering)
    shadowOf(*Entering) = {idOf(*Entering)};
}

void Shadow::markPlace(const MachineInstr &MI) {
  mark(MI);
  shadowOf(MI).Block = 0;
  if (MI.getParent())
    shadowOf(*MI.getParent()).forgetCode();
}

void Shadow::forget(const MachineInstr &MI) {
  const auto Known = Instrs.find(&MI);
  if (MarkedInstrs.remove(&MI) && Known != Instrs.end())
    DeletedInstrs.push_back(Known->second.Id);
  if (Known != Instrs.end())
    Instrs.erase(Known);
}

void Shadow::forget(const MachineBasicBlock *Deleted) {
  MarkedBlocks.remove(Deleted);
  Blocks.erase(Deleted);
  ++DeletedBlocks;
  markLayout();
}

void Shadow::reportMarked() {
  if (MarkedInstrs.empty() && MarkedBlocks.empty() && DeletedInstrs.empty() && !IsLayoutMarked)
    return;
  Tables.reportAdditions(Ir.slotsFor(MF.getFunction()));
  // A block that splits an edge is added without passing a hook.
  if (IsLayoutMarked || MF.getNumBlockIDs() != BlockNumbers)
    reportLayout(/*WithAllHeads=*/IsLayoutMarked);
  reportRemovals();
  for (const MachineInstr *MI : MarkedInstrs)
    if (isInLayout(MI->getParent())) {
      reportPlace(*MI);
      reportContent(*MI, shadowOf(*MI));
      reportHead(*MI->getParent(), shadowOf(*MI->getParent()));
    }
  for (const MachineBasicBlock *MBB : MarkedBlocks)
    if (isInLayout(MBB))
      reportEdges(*MBB);
  MarkedInstrs.clear();
  MarkedBlocks.clear();
  if (Instrs.size() <= SmallFunction)
    for (const MachineBasicBlock &MBB : MF) {
      BlockShadow &Known = shadowOf(MBB);
      reportHead(MBB, Known);
      reportCode(MBB, Known);
    }
  Stream::get().commit();
}

void Shadow::reportAll() {
  reportMarked();
  reportRegisters();
  Tables.reportAll([&](const MachineBasicBlock &MBB) { return idOf(MBB); },
                   Ir.slotsFor(MF.getFunction()));
  reportLayout(/*WithAllHeads=*/true);
  for (const MachineBasicBlock &MBB : MF)
    reportCode(MBB, shadowOf(MBB));
  Stream::get().commit();
}

void Shadow::reportAllAndTargetInfo() {
  reportAll();
  describeReserved(MF);
  if (std::exchange(HasNews, false))
    Tables.reportTargetInfo();
  Stream::get().commit();
}

void Shadow::reportRemovals() {
  for (const MachineInstr *MI : MarkedInstrs)
    if (!isInLayout(MI->getParent()))
      Stream::get().event("remove") << idOf(*MI);
  for (const unsigned Id : DeletedInstrs)
    Stream::get().event("remove") << Id;
  DeletedInstrs.clear();
}

/// An instruction is placed after its neighbour, so that one must have its place first.
void Shadow::reportPlace(const MachineInstr &MI) {
  const unsigned Block = idOf(*MI.getParent());
  const MachineInstr *Previous = &MI;
  while (Previous && shadowOf(*Previous).Block != Block)
    Previous = Previous->getPrevNode();
  while (Previous != &MI) {
    const MachineInstr &Next = Previous ? *Previous->getNextNode() : MI.getParent()->instr_front();
    Stream::get().event("place") << idOf(Next) << Block << (Previous ? idOf(*Previous) : 0);
    shadowOf(Next).Block = Block;
    shadowOf(*MI.getParent()).forgetCode();
    reportContent(Next, shadowOf(Next));
    Previous = &Next;
  }
}

void Shadow::reportContent(const MachineInstr &MI, InstrShadow &Known) {
  auto blockId = [&](const MachineBasicBlock &MBB) { return idOf(MBB); };
  const bool HasNewTrailer = hashTrailer(MI).replaces(Known.Trailer);
  if (!hashOperands(MI, blockId).replaces(Known.Operands) && !HasNewTrailer)
    return;
  HasNews = true;
  shadowOf(*MI.getParent()).Code = 0;
  describeOpcode(MI);
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual())
      reportRegister(MO.getReg());
  ModuleSlotTracker &Slots = Ir.slotsFor(MF.getFunction());
  Event Content = Stream::get().event("instr");
  reportOperands((Content << Known.Id << MI.getOpcode()).list(), MI, blockId, Slots);
  if (HasNewTrailer)
    reportTrailer(Content.list(), MI, Slots);
}

void Shadow::reportCode(const MachineBasicBlock &MBB, BlockShadow &Known) {
  Hash Code, Order;
  Code << DeletedBlocks;
  for (const MachineInstr &MI : MBB.instrs()) {
    Order << &MI;
    Code << glanceAt(MI).Value;
  }
  Code << Order.Value;
  if (Code.Value == Known.Code)
    return;
  bool HasStrangers = false;
  SmallVector<unsigned, 32> Ids;
  for (const MachineInstr &MI : MBB.instrs()) {
    InstrShadow &Each = shadowOf(MI);
    reportContent(MI, Each);
    HasStrangers |= std::exchange(Each.Block, Known.Id) != Known.Id;
    Ids.push_back(Each.Id);
  }
  Known.Code = Code.Value;
  if (!Order.replaces(Known.Order) && !HasStrangers)
    return;
  Event Report = Stream::get().event("order");
  List Listing = (Report << Known.Id).list();
  for (const unsigned Id : Ids)
    Listing << Id;
}

/// Without all heads, it looks only at those of the new blocks and of their predecessors.
void Shadow::reportLayout(bool WithAllHeads) {
  IsLayoutMarked = false;
  BlockNumbers = MF.getNumBlockIDs();
  Hash Order;
  SmallVector<std::pair<const MachineBasicBlock *, BlockShadow *>, 64> InOrder;
  for (const MachineBasicBlock &MBB : MF) {
    BlockShadow &Known = shadowOf(MBB);
    InOrder.emplace_back(&MBB, &Known);
    Order << Known.Id;
    // Edges are hashed by address, and a new block may have that of a deleted one.
    if (!Known.Label)
      for (const MachineBasicBlock *Predecessor : MBB.predecessors())
        shadowOf(*Predecessor).Head = 0;
  }
  if (Order.replaces(Layout)) {
    Event Report = Stream::get().event("layout");
    List Ids = Report.list();
    for (const BlockShadow *Known : make_second_range(InOrder))
      Ids << Known->Id;
  }
  for (auto [MBB, Known] : InOrder)
    if ((WithAllHeads || !Known->Head) && reportHead(*MBB, *Known))
      reportCode(*MBB, *Known);
  Tables.reportJumpTables([&](const MachineBasicBlock &MBB) { return idOf(MBB); });
}

/// Says whether the stream had no word of the block before.
bool Shadow::reportHead(const MachineBasicBlock &MBB, BlockShadow &Known) {
  auto probability = [&](auto Edge) {
    return MBB.hasSuccessorProbabilities() ? int64_t(MBB.getSuccProbability(Edge).getNumerator())
                                           : -1;
  };
  const Hash Label = hashLabel(MBB);
  Hash Head;
  Head << (uint64_t(MBB.succ_size()) << 32 | unsigned(MBB.getNumber()));
  for (auto Edge = MBB.succ_begin(); Edge != MBB.succ_end(); ++Edge)
    Head.both(reinterpret_cast<uintptr_t>(*Edge), probability(Edge));
  for (const auto &LiveIn : MBB.liveins_dbg())
    Head.both(MCRegister(LiveIn.PhysReg).id(), LiveIn.LaneMask.getAsInteger());
  if (!(Head << Label.Value).replaces(Known.Head))
    return false;
  const bool IsNew = !Known.Label, HasNewLabel = Label.replaces(Known.Label);
  Event Report = Stream::get().event("block");
  Report << Known.Id << MBB.getNumber();
  {
    List Edges = Report.list();
    for (auto Edge = MBB.succ_begin(); Edge != MBB.succ_end(); ++Edge)
      Edges << idOf(**Edge) << probability(Edge);
  }
  {
    List LiveIns = Report.list();
    for (const auto &LiveIn : MBB.liveins_dbg())
      LiveIns << MCRegister(LiveIn.PhysReg).id()
              << (LiveIn.LaneMask.all() ? "" : utohexstr(LiveIn.LaneMask.getAsInteger()));
  }
  if (HasNewLabel)
    Report << printed([&](raw_ostream &OS) {
      MBB.printName(OS, MachineBasicBlock::PrintNameIr | MachineBasicBlock::PrintNameAttributes,
                    &Ir.slotsFor(MF.getFunction()));
    });
  return IsNew;
}

/// Branches and phis follow a change of edges through a setter that has no hook.
void Shadow::reportEdges(const MachineBasicBlock &MBB) {
  BlockShadow &Known = shadowOf(MBB);
  reportHead(MBB, Known);
  reportCode(MBB, Known);
  for (const MachineBasicBlock *Successor : MBB.successors())
    if (isInLayout(Successor) && !Successor->empty() && Successor->front().isPHI())
      reportCode(*Successor, shadowOf(*Successor));
}

void Shadow::reportRegister(Register Reg) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const unsigned Index = Reg.virtRegIndex();
  if (Index >= MRI.getNumVirtRegs())
    return;
  Registers.resize(std::max<size_t>(Registers.size(), Index + 1));
  const LLT Type = MRI.getType(Reg);
  Hash Sum;
  Sum << MRI.getRegClassOrRegBank(Reg).getOpaqueValue() << Type.getUniqueRAWLLTData();
  if (!Sum.replaces(Registers[Index]))
    return;
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  Event Report = Stream::get().event("register");
  Report << Index;
  if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg))
    Report << Class->getID();
  else
    Report << printed([&](raw_ostream &OS) { OS << printRegClassOrBank(Reg, MRI, TRI); });
  if (Type.isValid())
    Report << printed([&](raw_ostream &OS) { OS << Type; });
}

void Shadow::reportRegisters() {
  if (MF.getRegInfo().getNumVirtRegs() < Registers.size()) {
    Stream::get().event("registers-cleared");
    Registers.clear();
  }
  for (unsigned Index = 0; Index < Registers.size(); ++Index)
    if (Registers[Index])
      reportRegister(Register::index2VirtReg(Index));
}

} // namespace spillway
