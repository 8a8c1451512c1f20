#include "watcher.h"
#include "stacks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

namespace spillway {
namespace {

cl::list<std::string> WholePasses("probe-whole", cl::CommaSeparated,
                                  cl::desc("Passes to report only at their end"));
cl::opt<std::string> OnlyFunction("probe-function", cl::desc("The one function to report"));

const PassInfo *infoOf(const Pass &P) {
  return PassRegistry::getPassRegistry()->getPassInfo(P.getPassID());
}

StringRef idOf(const Pass &P) { return infoOf(P) ? infoOf(P)->getPassArgument() : ""; }

bool isWanted(const Function &F) {
  return !F.isDeclaration() && (OnlyFunction.empty() || nameOf(F) == OnlyFunction ||
                                F.getName().starts_with("OUTLINED_FUNCTION_"));
}

} // namespace

unsigned passNumber(const Pass &P) {
  static DenseMap<const Pass *, unsigned> Numbers;
  auto [Entry, IsNew] = Numbers.try_emplace(&P);
  if (IsNew)
    Entry->second = Stream::get().pass(idOf(P), P.getPassName());
  return Entry->second;
}

Watcher::Watcher(const Module &M, MachineModuleInfo &Machine) : M(M), Machine(Machine), Ir(M) {
  Ir.reportModule();
  afterModulePass(Stream::get().pass("input", "The input"));
}

/// Null before instruction selection.
Shadow *Watcher::shadowOf(const Function &F) {
  const MachineFunction *MF = isWanted(F) ? Machine.getMachineFunction(F) : nullptr;
  if (!MF || (MF->empty() && !Shadows.count(MF)))
    return nullptr;
  std::unique_ptr<Shadow> &Known = Shadows[MF];
  if (!Known)
    Known = std::make_unique<Shadow>(*MF, Ir);
  return Known.get();
}

void Watcher::reportIr(const Function &F, unsigned Pass, bool SpansFunctions) {
  if (!isWanted(F) || Finished.contains(&F) || Shadows.count(Machine.getMachineFunction(F)))
    return;
  if (!Ir.hasChanged(F, /*WithMetadata=*/false))
    return;
  Stream::get().select(nameOf(F));
  Stream::get().event("pass") << Pass << SpansFunctions;
  Ir.report(F);
}

void Watcher::afterModulePass(unsigned Pass) {
  for (const Function &F : M) {
    reportIr(F, Pass, true);
    if (Shadow *Known = shadowOf(F)) {
      Stream::get().select(nameOf(F));
      Stream::get().event("pass") << Pass << true;
      Stream::get().event("end");
      Known->reportAllAndTargetInfo();
    }
  }
}

void Watcher::beforeMachinePass(const Pass &P, const Function &F) {
  // One that calls itself an analysis may still change the code, as `livedebugvars` does.
  const bool IsWhole = is_contained(WholePasses, idOf(P));
  IsReporting = isWanted(F) && (IsWhole || !infoOf(P) || !infoOf(P)->isAnalysis());
  Stream::get().select(nameOf(F));
  if (!IsReporting)
    return;
  // With a pass over the module to come, LLVM turns to the next function before it finishes one.
  const unsigned Previous = std::exchange(Unfinished, Stream::get().selected());
  if (Previous != 0 && Previous != Unfinished)
    Stream::get().moduleEvent("set-aside") << Previous;
  Stream::get().event("pass") << passNumber(P) << false;
  Stream::get().commit();
  if (!IsWhole)
    Code = shadowOf(F);
}

void Watcher::afterMachinePass(const Function &F) {
  if (Allocator) {
    Allocator->reportCandidates(false);
    Allocator->reportMarked();
  }
  Allocator.reset();
  if (Code)
    Code->reportMarked();
  Code = nullptr;
  if (!IsReporting)
    return;
  Stream::get().event("end");
  if (Shadow *Known = shadowOf(F))
    Known->reportAllAndTargetInfo();
}

void Watcher::finishFunction(const Function &F) {
  if (!isWanted(F))
    return;
  Finished.insert(&F);
  Unfinished = 0;
  Shadows.erase(Machine.getMachineFunction(F));
  Stream::get().select(nameOf(F));
  Stream::get().finishFunction();
}

void Watcher::finishModule() {
  Stream::get().write();
  Ir.reportAdditions();
  Stream::get().write();
}

/// Reports the edit before, which is now complete, and opens the next.
void Watcher::beginEdit(StringRef Action, unsigned Subject) {
  if (Allocator)
    Allocator->reportCandidates(false);
  Code->reportMarked();
  Stream::get().event("edit") << currentStack() << Word{Action} << Subject;
}

void Watcher::rewriting(const MachineInstr *MI) {
  if (!MI || !follows(MI->getParent()))
    return;
  if (!Code->isMarked(*MI))
    beginEdit(MI->isDebugInstr() ? "debug" : "rewrite", Code->idOf(*MI));
  Code->mark(*MI);
  if (Allocator)
    Allocator->mark(*MI);
}

/// Kill flags follow from another edit, so clearing them is no edit of its own.
void Watcher::clearingKills(const MachineInstr &MI) {
  if (follows(MI.getParent()))
    Code->mark(MI);
}

/// A move takes all the instructions from `MI` up to `End`, or to the end of the block.
void Watcher::placing(StringRef Action, const MachineInstr &MI, const MachineInstr *End) {
  if (!follows(MI.getParent()) || (Action != "move" && MI.getParent()->getNumber() < 0))
    return;
  // An instruction that is being inserted has its parent already, but is not yet in its list.
  if (Action == "insert" && Code->isMarked(MI))
    Stream::get().event("edit") << currentStack() << Word{"move"} << Code->idOf(MI);
  else
    beginEdit(MI.isDebugInstr() ? "debug" : Action, Code->idOf(MI));
  for (const MachineInstr *Each = &MI; Each != End;
       Each = Action == "move" ? Each->getNextNode() : End) {
    Code->markPlace(*Each);
    if (Allocator)
      Allocator->mark(*Each);
  }
}

void Watcher::copied(const MachineInstr &Original, const MachineInstr &Copy) {
  if (follows(Original.getParent()))
    Stream::get().event("origin") << Code->idOf(Copy) << Code->idOf(Original);
}

void Watcher::replacing(Register Reg) {
  if (!Code)
    return;
  beginEdit("replace", 0);
  for (const MachineInstr &MI : Code->MF.getRegInfo().reg_instructions(Reg))
    Code->mark(MI);
}

void Watcher::relinking(const MachineBasicBlock &MBB, const MachineBasicBlock *Other) {
  if (!follows(&MBB))
    return;
  beginEdit("relink", Code->idOf(MBB));
  Code->markEdges(MBB);
  if (Other)
    Code->markEdges(*Other);
}

void Watcher::arranging(StringRef Action, const MachineBasicBlock &MBB) {
  if (!follows(&MBB))
    return;
  // Blocks are also moved by inline code, and that belongs to the edit before.
  Code->markLayout();
  beginEdit(Action, Code->idOf(MBB));
  Code->markLayout(Action == "add-block" ? &MBB : nullptr);
}

void Watcher::splitting(const MachineBasicBlock &From) {
  if (follows(&From))
    beginEdit("split-edge", Code->idOf(From));
}

void Watcher::hasSplit(const MachineBasicBlock &From, const MachineBasicBlock *Middle) {
  if (!follows(Middle))
    return;
  Code->markEdges(From);
  Code->markEdges(*Middle);
}

void Watcher::considering(const MachineInstr &MI) {
  if (follows(MI.getParent()) && MI.isCopyLike() && !Allocator)
    beginEdit("consider", Code->idOf(MI));
}

void Watcher::considering(const MachineBasicBlock &MBB) {
  if (follows(&MBB))
    beginEdit("consider-block", Code->idOf(MBB));
}

void Watcher::deleting(const MachineFunction &MF, const MachineInstr &MI) {
  if (Allocator)
    Allocator->forget(MI);
  if (!Current)
    return;
  const auto Known = Current->Shadows.find(&MF);
  if (Known != Current->Shadows.end())
    Known->second->forget(MI);
}

void Watcher::deleted(const MachineFunction &MF, const MachineBasicBlock *MBB) {
  if (!Current)
    return;
  const auto Known = Current->Shadows.find(&MF);
  if (Known != Current->Shadows.end())
    Known->second->forget(MBB);
}

void Watcher::allocating(VirtRegMap &Map, LiveIntervals &Intervals, LiveRegMatrix &Matrix) {
  if (Code)
    Allocator.emplace(*Code, Map, Intervals, Matrix);
}

/// The allocator also asks for the order of a register that it may evict, from another place.
void Watcher::taking(Register Reg, const RegisterClassInfo &Classes, const void *Caller) {
  if (Allocator && Allocator->isSelecting(Caller))
    Allocator->take(currentStack(), Reg, Classes);
}

void Watcher::assigning(StringRef Action, Register Reg, MCRegister Physical) {
  if (!Allocator)
    return;
  Allocator->reportCandidates(Action == "assign");
  // An interval that an edit shrinks is unassigned in the middle of that edit.
  if (Action == "assign")
    Allocator->reportMarked();
  Stream::get().event(Action) << currentStack() << Reg.virtRegIndex() << Physical.id();
  Allocator->mark(Reg);
}

} // namespace spillway
