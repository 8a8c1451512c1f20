#include "allocator.h"
#include "versions.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace spillway {
namespace {

/// LLVM gives up on evicting from a register that holds this many intervals.
constexpr unsigned MostOccupants = 10;
/// The kinds of point after an instruction's four slots.
enum PointKind : uint8_t { BlockStart = 4, BlockEnd, BareIndex };

/// As LLVM prints it, with the slot added: `144r` is 146.
unsigned numberOf(SlotIndex Index, const SlotIndexes &Indexes) {
  return const_cast<SlotIndexes &>(Indexes).getZeroIndex().distance(Index);
}

/// Where two ranges are first live together.
SlotIndex firstOverlap(const LiveRange &One, const LiveRange &Other) {
  for (const LiveRange::Segment &Segment : One) {
    const auto *Found = Other.find(Segment.start);
    if (Found != Other.end() && Found->start < Segment.end)
      return std::max(Found->start, Segment.start);
  }
  return SlotIndex();
}

SlotIndex firstClobber(const LiveIntervals &Intervals, const LiveRange &Range, MCRegister Reg) {
  const ArrayRef<SlotIndex> Calls = Intervals.getRegMaskSlots();
  for (const LiveRange::Segment &Segment : Range)
    for (const auto *Call = lower_bound(Calls, Segment.start);
         Call != Calls.end() && *Call < Segment.end; ++Call)
      if (MachineOperand::clobbersPhysReg(Intervals.getRegMaskBits()[Call - Calls.begin()], Reg))
        return *Call;
  return SlotIndex();
}

} // namespace

AllocatorWatcher::AllocatorWatcher(Shadow &Code, VirtRegMap &Map, LiveIntervals &Intervals,
                                   LiveRegMatrix &Matrix)
    : Code(Code), Map(Map), Intervals(Intervals), Matrix(Matrix), TRI(Map.getTargetRegInfo()) {}

void AllocatorWatcher::take(unsigned Stack, Register Reg, const RegisterClassInfo &Classes) {
  if (!std::exchange(HasBegun, true))
    reportEverything();
  reportCandidates(false);
  mark(Reg);
  reportMarked();
  Taken = &Intervals.getInterval(Reg);
  const TargetRegisterClass *Class = Code.MF.getRegInfo().getRegClass(Reg);
  const ArrayRef<MCPhysReg> Order = Classes.getOrder(Class);
  SmallVector<MCPhysReg, 16> Hints;
  TRI.getRegAllocationHints(Reg, Order, Hints, Code.MF, &Map, &Matrix);
  Event Turn = Stream::get().event("take");
  Turn << Stack << Reg.virtRegIndex() << double(Taken->weight()) << Class->getID();
  for (const ArrayRef<MCPhysReg> Registers : {Order, ArrayRef<MCPhysReg>(Hints)}) {
    List Numbers = Turn.list();
    for (const MCPhysReg Each : Registers)
      Numbers << Each;
  }
}

void AllocatorWatcher::noteCandidate(const LiveInterval &Interval, MCRegister Candidate,
                                     LiveRegMatrix::InterferenceKind Kind) {
  if (&Interval == Taken && !is_contained(make_first_range(Candidates), Candidate))
    Candidates.emplace_back(Candidate, Kind);
}

void AllocatorWatcher::reportCandidates(bool IsAssigned) {
  if (!Candidates.empty()) {
    Event Tried = Stream::get().event("tried");
    for (auto [Candidate, Kind] : Candidates)
      if (Kind != LiveRegMatrix::IK_Free)
        reportObstacle(Tried.list(), Candidate, Kind, IsAssigned ? 1 : MostOccupants);
  }
  Candidates.clear();
  Taken = nullptr;
}

/// The candidate, what is in its way and where, and for intervals the heaviest among the first
/// `Most`.
void AllocatorWatcher::reportObstacle(List Out, MCRegister Candidate,
                                      LiveRegMatrix::InterferenceKind Kind, unsigned Most) {
  SlotIndex Where;
  const LiveInterval *Heaviest = nullptr;
  if (Kind == LiveRegMatrix::IK_RegMask)
    Where = firstClobber(Intervals, *Taken, Candidate);
  for (const unsigned Each : unitsOf(TRI, Candidate)) {
    const LiveRange *Fixed = Intervals.getCachedRegUnit(Unit(Each));
    if (Kind == LiveRegMatrix::IK_RegUnit && Fixed && !Where.isValid())
      Where = firstOverlap(*Taken, *Fixed);
    if (Kind != LiveRegMatrix::IK_VirtReg)
      continue;
    // A query of our own leaves the allocator's cached ones as they are.
    LiveIntervalUnion::Query Occupants(*Taken, Matrix.getLiveUnions()[Each]);
    for (const LiveInterval *Occupant : Occupants.interferingVRegs(Most))
      if (!Heaviest || Occupant->weight() > Heaviest->weight())
        Heaviest = Occupant;
  }
  if (Heaviest)
    Where = firstOverlap(*Taken, *Heaviest);
  Out << Candidate.id()
      << numberOf(Where.isValid() ? Where : Taken->beginIndex(), *Intervals.getSlotIndexes());
  if (Heaviest)
    Out << Heaviest->reg().virtRegIndex() << double(Heaviest->weight());
  else
    Out << Word{Kind == LiveRegMatrix::IK_RegMask ? "call" : "fixed"};
}

void AllocatorWatcher::mark(const MachineInstr &MI) {
  MarkedInstrs.insert(&MI);
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual())
      mark(MO.getReg());
}

void AllocatorWatcher::reportEverything() {
  Stream::get().event("intervals");
  reportIndexesFrom(Intervals.getSlotIndexes()->getZeroIndex());
  const MachineRegisterInfo &MRI = Code.MF.getRegInfo();
  for (unsigned Each = 0; Each < TRI.getNumRegUnits(); ++Each) {
    const LiveRange *Fixed = Intervals.getCachedRegUnit(Unit(Each));
    if (Fixed && !Fixed->empty() && !MRI.isReservedRegUnit(Unit(Each))) {
      Event Report = Stream::get().event("fixed");
      reportSegments((Report << Each).list(), *Fixed);
    }
  }
}

void AllocatorWatcher::reportMarked() {
  if (!HasBegun)
    return;
  Code.reportMarked();
  for (const MachineInstr *MI : MarkedInstrs.takeVector()) {
    if (!MI->getParent() || Intervals.isNotInMIMap(*MI))
      continue;
    mark(*MI);
    reportIndexesFrom(Intervals.getInstructionIndex(*MI));
  }
  MarkedInstrs.clear();
  for (; RegisterCount < Code.MF.getRegInfo().getNumVirtRegs(); ++RegisterCount)
    mark(Register::index2VirtReg(RegisterCount));
  for (const Register Reg : MarkedRegisters.takeVector()) {
    reportInterval(Reg);
    reportHome(Reg);
  }
  Stream::get().commit();
}

/// Making room for an instruction renumbers those after it, up to the first gap that is wide
/// enough.
void AllocatorWatcher::reportIndexesFrom(SlotIndex Start) {
  SlotIndexes &Indexes = *Intervals.getSlotIndexes();
  for (SlotIndex Index = Start.getBaseIndex();; Index = Index.getNextIndex()) {
    const unsigned Number = numberOf(Index, Indexes);
    if (Index == Indexes.getLastIndex()) {
      Stream::get().event("block-index") << 0 << Number;
      return;
    }
    const MachineInstr *MI = Indexes.getInstructionFromIndex(Index);
    const MachineBasicBlock *MBB = MI ? nullptr : Indexes.getMBBFromIndex(Index);
    if (MBB && Indexes.getMBBStartIdx(MBB) != Index)
      continue;
    const unsigned Id = MI ? Code.idOf(*MI) : Code.idOf(*MBB);
    if (std::exchange((MI ? InstrIndexes : BlockIndexes)[Id], Number + 1) == Number + 1)
      return;
    Stream::get().event(MI ? "index" : "block-index") << Id << Number;
  }
}

void AllocatorWatcher::reportInterval(Register Reg) {
  const bool IsLive = Intervals.hasInterval(Reg) && !Code.MF.getRegInfo().reg_nodbg_empty(Reg);
  const LiveInterval *Interval = IsLive ? &Intervals.getInterval(Reg) : nullptr;
  if (!Interval && !Registers.lookup(Reg).Interval)
    return;
  Hash Sum;
  if (Interval) {
    Sum << bit_cast<uint32_t>(Interval->weight());
    for (const LiveRange::Segment &Segment : *Interval)
      Sum << bit_cast<uintptr_t>(Segment.start) << bit_cast<uintptr_t>(Segment.end);
    Code.reportRegister(Reg);
  }
  if (!Sum.replaces(Registers[Reg].Interval))
    return;
  Event Report = Stream::get().event("interval");
  Report << Reg.virtRegIndex();
  if (Interval)
    reportSegments((Report << double(Interval->weight())).list(), *Interval);
}

/// Its physical register, the head of its split family, and that family's stack slot.
void AllocatorWatcher::reportHome(Register Reg) {
  Map.grow();
  const Register Original = Map.getOriginal(Reg);
  const int Slot = Map.getStackSlot(Original);
  const bool HasSlot = Slot != VirtRegMap::NO_STACK_SLOT;
  uint64_t &Known = Registers[Reg].Home;
  if (!Known && !Map.hasPhys(Reg) && Original == Reg && !HasSlot)
    return;
  if (!(Hash() << Map.getPhys(Reg).id() << Original.id() << Slot).replaces(Known))
    return;
  Event Report = Stream::get().event("home");
  Report << Reg.virtRegIndex() << Map.getPhys(Reg).id() << Original.virtRegIndex();
  if (HasSlot)
    Report << Slot;
}

void AllocatorWatcher::reportSegments(List Out, const LiveRange &Range) {
  for (const LiveRange::Segment &Segment : Range) {
    reportPoint(Out, Segment.start, false);
    reportPoint(Out, Segment.end, true);
  }
}

/// A point names an instruction or a block, so that renumbering changes no interval.
void AllocatorWatcher::reportPoint(List &Out, SlotIndex Index, bool IsEnd) {
  SlotIndexes &Indexes = *Intervals.getSlotIndexes();
  const unsigned Number = numberOf(Index, Indexes);
  if (const MachineInstr *MI = Indexes.getInstructionFromIndex(Index)) {
    Out << (Code.idOf(*MI) << 3 | (Number & 3));
    return;
  }
  const MachineBasicBlock &MBB = *Indexes.getMBBFromIndex(IsEnd ? Index.getPrevSlot() : Index);
  if (Index == (IsEnd ? Indexes.getMBBEndIdx(&MBB) : Indexes.getMBBStartIdx(&MBB)))
    Out << (Code.idOf(MBB) << 3 | (IsEnd ? BlockEnd : BlockStart));
  else
    Out << (Number << 3 | BareIndex);
}

} // namespace spillway
