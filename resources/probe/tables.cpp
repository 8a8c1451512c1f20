#include "tables.h"
#include "versions.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

namespace spillway {
namespace {

StringRef objectKind(const MachineFrameInfo &Info, int Index) {
  if (Info.isDeadObjectIndex(Index))
    return "dead";
  if (Info.isSpillSlotObjectIndex(Index))
    return "spill-slot";
  return Info.isVariableSizedObjectIndex(Index) ? "variable-sized" : "default";
}

/// The fields of MIR's `frameInfo` that are numbers or flags.
SmallVector<std::pair<StringRef, int64_t>, 16> frameFields(const MachineFrameInfo &Info) {
  return {{"isFrameAddressTaken", Info.isFrameAddressTaken()},
          {"isReturnAddressTaken", Info.isReturnAddressTaken()},
          {"hasStackMap", Info.hasStackMap()},
          {"hasPatchPoint", Info.hasPatchPoint()},
          {"stackSize", Info.getStackSize()},
          {"offsetAdjustment", Info.getOffsetAdjustment()},
          {"maxAlignment", Info.getMaxAlign().value()},
          {"adjustsStack", Info.adjustsStack()},
          {"hasCalls", Info.hasCalls()},
          {"stackProtector", Info.getStackProtectorIndex()},
          {"maxCallFrameSize",
           Info.isMaxCallFrameSizeComputed() ? int64_t(Info.getMaxCallFrameSize()) : -1},
          {"cvBytesOfCalleeSavedRegisters", Info.getCVBytesOfCalleeSavedRegisters()},
          {"hasOpaqueSPAdjustment", Info.hasOpaqueSPAdjustment()},
          {"hasVAStart", Info.hasVAStart()},
          {"hasMustTailInVarArgFunc", Info.hasMustTailInVarArgFunc()},
          {"hasTailCall", Info.hasTailCall()},
          {"isCalleeSavedInfoValid", Info.isCalleeSavedInfoValid()},
          {"localFrameSize", Info.getLocalFrameSize()}};
}

/// Writes a value as MIR's YAML does.
template <typename Value> std::string asYaml(Value &Content) {
  return printed([&](raw_ostream &OS) {
    yaml::Output Document(OS);
    Document << Content;
  });
}

} // namespace

void TableShadow::reportAdditions(ModuleSlotTracker &Slots) {
  if (MF.getFrameInfo().getNumObjects() != ObjectCount)
    reportObjects();
  reportConstants(Slots);
}

void TableShadow::reportAll(BlockNumbering IdOf, ModuleSlotTracker &Slots) {
  reportObjects();
  reportVariables();
  reportConstants(Slots);
  reportJumpTables(IdOf);
  reportFrame(IdOf);
  reportProperties();
  reportLiveIns();
  reportSubstitutions();
}

void TableShadow::reportObjects() {
  const MachineFrameInfo &Info = MF.getFrameInfo();
  ObjectCount = Info.getNumObjects();
  SmallDenseMap<int, const CalleeSavedInfo *, 32> Saves;
  for (const CalleeSavedInfo &Save : Info.getCalleeSavedInfo())
    if (!Save.isSpilledToReg())
      Saves[Save.getFrameIdx()] = &Save;
  SmallDenseMap<int, int64_t, 32> LocalOffsets;
  for (int Local = 0; Local < Info.getLocalFrameObjectCount(); ++Local)
    LocalOffsets.insert(Info.getLocalFrameObjectMap(Local));

  for (int Index = Info.getObjectIndexBegin(); Index < Info.getObjectIndexEnd(); ++Index) {
    const bool IsDead = Info.isDeadObjectIndex(Index);
    const int Number = Index < 0 ? Index - Info.getObjectIndexBegin() : Index;
    const int64_t Offset = IsDead ? 0 : Info.getObjectOffset(Index);
    const CalleeSavedInfo *Save = Saves.lookup(Index);
    const unsigned Saved = Save ? Register(Save->getReg()).id() : 0;
    const bool IsRestored = !Save || Save->isRestored();
    Hash Sum;
    Sum << Number << Info.getObjectSize(Index) << Info.getObjectAlign(Index).value() << Offset
        << Info.getStackID(Index) << Saved << IsRestored << LocalOffsets.count(Index)
        << Info.isImmutableObjectIndex(Index);
    if (!Sum.replaces(Objects[Index]))
      continue;
    const AllocaInst *Local = Info.getObjectAllocation(Index);
    Event Object = Stream::get().event("object");
    Object << Index << Number << objectKind(Info, Index) << (IsDead ? 0 : Info.getObjectSize(Index))
           << Info.getObjectAlign(Index).value() << Offset << Info.getStackID(Index)
           << (Local && !IsDead ? Local->getName() : "") << Saved << IsRestored
           << Info.isImmutableObjectIndex(Index) << Info.isAliasedObjectIndex(Index);
    if (LocalOffsets.count(Index))
      Object << LocalOffsets[Index];
  }
}

/// A variable that never leaves its frame object has no debug instruction, only an entry in this
/// list.
void TableShadow::reportVariables() {
  const auto Residents = frameVariables(MF);
  Hash Sum;
  for (auto [Index, Variable] : Residents)
    Sum << Index << Variable;
  if (!Sum.replaces(Variables))
    return;
  Event Report = Stream::get().event("frame-variables");
  for (auto [Index, Variable] : Residents)
    if (Variable && !Variable->getName().empty())
      Report.list() << Index << Variable->getName() << Variable->getLine();
}

void TableShadow::reportConstants(ModuleSlotTracker &Slots) {
  const auto &Constants = MF.getConstantPool()->getConstants();
  for (; ConstantCount < Constants.size(); ++ConstantCount) {
    const MachineConstantPoolEntry &Entry = Constants[ConstantCount];
    const bool IsTargetSpecific = Entry.isMachineConstantPoolEntry();
    const std::string Value = printed([&](raw_ostream &OS) {
      if (IsTargetSpecific)
        Entry.Val.MachineCPVal->print(OS);
      else
        Entry.Val.ConstVal->printAsOperand(OS, true, Slots);
    });
    Stream::get().event("constant")
        << ConstantCount << Value << Entry.getAlign().value() << IsTargetSpecific;
  }
}

void TableShadow::reportJumpTables(BlockNumbering IdOf) {
  const MachineJumpTableInfo *Info = MF.getJumpTableInfo();
  if (!Info)
    return;
  Hash Sum;
  for (const MachineJumpTableEntry &Table : Info->getJumpTables()) {
    Sum << Table.MBBs.size();
    for (const MachineBasicBlock *Target : Table.MBBs)
      Sum << IdOf(*Target);
  }
  if (!Sum.replaces(JumpTables))
    return;
  yaml::MachineJumpTable Header;
  Header.Kind = Info->getEntryKind();
  Event Tables = Stream::get().event("jump-tables");
  Tables << asYaml(Header);
  for (const MachineJumpTableEntry &Table : Info->getJumpTables()) {
    List Targets = Tables.list();
    for (const MachineBasicBlock *Target : Table.MBBs)
      Targets << IdOf(*Target);
  }
}

void TableShadow::reportFrame(BlockNumbering IdOf) {
  const auto Fields = frameFields(MF.getFrameInfo());
  auto [Saves, Restores] = savesAndRestores(MF.getFrameInfo());
  Hash Sum;
  for (const int64_t Value : make_second_range(Fields))
    Sum << Value;
  for (const MachineBasicBlock *Point : concat<MachineBasicBlock *>(Saves, Restores))
    Sum << Point;
  if (!Sum.replaces(Frame))
    return;
  Event Report = Stream::get().event("frame");
  for (const auto *Points : {&Saves, &Restores}) {
    List Blocks = Report.list();
    for (const MachineBasicBlock *Point : *Points)
      Blocks << IdOf(*Point);
  }
  for (auto [Name, Value] : Fields)
    Report.list() << Word{Name} << Value;
}

void TableShadow::reportProperties() {
  using Property = MachineFunctionProperties::Property;
  const std::pair<StringRef, bool> Flags[] = {{"exposesReturnsTwice", MF.exposesReturnsTwice()},
                                              {"hasWinCFI", MF.hasWinCFI()},
                                              {"callsEHReturn", MF.callsEHReturn()},
                                              {"callsUnwindInit", MF.callsUnwindInit()},
                                              {"hasEHScopes", MF.hasEHScopes()},
                                              {"hasEHFunclets", MF.hasEHFunclets()},
                                              {"debugInstrRef", MF.useDebugInstrRef()}};
  uint64_t Bits = 0;
  for (unsigned Each = 0; Each <= unsigned(Property::LastProperty); ++Each)
    Bits = Bits << 1 | MF.getProperties().hasProperty(Property(Each));
  for (auto [Name, Holds] : Flags)
    Bits = Bits << 1 | Holds;
  if (!(Hash() << Bits << MF.getAlignment().value()).replaces(Properties))
    return;
  Event Report = Stream::get().event("properties");
  Report << MF.getAlignment().value()
         << printed([&](raw_ostream &OS) { MF.getProperties().print(OS); });
  for (auto [Name, Holds] : Flags)
    if (Holds)
      Report << Name;
}

void TableShadow::reportLiveIns() {
  const auto Pairs = MF.getRegInfo().liveins();
  Hash Sum;
  for (auto [Physical, Virtual] : Pairs)
    Sum << Physical.id() << Virtual.id();
  if (!Sum.replaces(LiveIns))
    return;
  Event Report = Stream::get().event("live-ins");
  for (auto [Physical, Virtual] : Pairs)
    Report.list() << Physical.id() << (Virtual ? int(Virtual.virtRegIndex()) : -1);
}

void TableShadow::reportSubstitutions() {
  const auto &All = MF.DebugValueSubstitutions;
  for (; SubstitutionCount < All.size(); ++SubstitutionCount) {
    const auto &Each = All[SubstitutionCount];
    Stream::get().event("substitution")
        << Each.Src.first << Each.Src.second << Each.Dest.first << Each.Dest.second << Each.Subreg;
  }
}

void TableShadow::reportTargetInfo() {
  const std::unique_ptr<yaml::MachineFunctionInfo> Info(MF.getTarget().convertFuncInfoToYAML(MF));
  if (!Info)
    return;
  std::string Text = printed([&](raw_ostream &OS) {
    yaml::Output Document(OS);
    Document.beginMapping();
    Info->mappingImpl(Document);
    Document.endMapping();
  });
  if (Text != TargetInfo)
    Stream::get().event("target-info") << (TargetInfo = std::move(Text));
}

} // namespace spillway
