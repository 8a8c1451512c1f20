#include "ir.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

namespace spillway {
namespace {

/// What an instruction says besides its opcode, type, flags and operands.
void hashParticulars(Hash &Sum, const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    Sum << Call->getAttributes().getRawPointer() << Call->getCallingConv() << Call->isTailCall();
  } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    Sum << Load->getAlign().value() << Load->isVolatile() << uint64_t(Load->getOrdering());
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    Sum << Store->getAlign().value() << Store->isVolatile() << uint64_t(Store->getOrdering());
  } else if (const auto *Compare = dyn_cast<CmpInst>(&I)) {
    Sum << Compare->getPredicate();
  } else if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    for (const BasicBlock *From : Phi->blocks())
      Sum << From;
  } else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
    Sum << Address->getSourceElementType();
  } else if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
    Sum << Local->getAlign().value() << Local->getAllocatedType();
  } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    Sum << Shuffle->getShuffleMaskForBitcode();
  } else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Sum << Update->getOperation() << uint64_t(Update->getOrdering());
  }
}

Hash hashOf(const Function &F, bool WithMetadata) {
  Hash Sum;
  Sum << F.getFunctionType() << F.getAttributes().getRawPointer() << F.getCallingConv();
  for (const Instruction &I : instructions(F)) {
    Sum << &I << I.getParent() << I.getOpcode() << I.getType() << I.getRawSubclassOptionalData();
    for (const Value *Operand : I.operand_values())
      Sum << Operand;
    hashParticulars(Sum, I);
    Sum << I.hasMetadataOtherThanDebugLoc();
    if (!WithMetadata || !I.hasMetadataOtherThanDebugLoc())
      continue;
    SmallVector<std::pair<unsigned, MDNode *>> Attachments;
    I.getAllMetadataOtherThanDebugLoc(Attachments);
    for (auto [Kind, Node] : Attachments)
      Sum << Kind << Node;
  }
  return Sum;
}

/// Replaces the number of a group that the module's text does not have, in the `define` line.
void spellOutAttributes(std::string &Text, const Function &F) {
  const size_t Group = Text.rfind(" #", Text.find(" {\n", Text.find("\ndefine ") + 1));
  if (Group != std::string::npos)
    Text.replace(Group + 1, Text.find(' ', Group + 1) - Group - 1,
                 F.getAttributes().getFnAttrs().getAsString());
}

/// A pass may make a structure type with no name for a new variable, and the module's text lacks
/// it.
void spellOutType(std::string &Text, const GlobalValue &Global) {
  const auto *Structure = dyn_cast<StructType>(Global.getValueType());
  const size_t Start = Text.find(" %", Text.find(" = "));
  if (!Structure || Structure->isLiteral() || Structure->hasName() || Start == std::string::npos)
    return;
  const Type *Literal =
      StructType::get(Global.getContext(), Structure->elements(), Structure->isPacked());
  Text.replace(Start + 1, Text.find_first_of(" ,", Start + 1) - Start - 1,
               printed([&](raw_ostream &Out) { Out << *Literal; }));
}

/// Gives a function another parent for as long as it lives, and moves it to no other list.
class Reparenting {
public:
  Reparenting(const Function &F, Module &StandIn)
      : F(const_cast<Function &>(F)), Parent(this->F.getParent()) {
    Access::set(this->F, &StandIn);
  }
  Reparenting(const Reparenting &) = delete;
  Reparenting &operator=(const Reparenting &) = delete;
  ~Reparenting() { Access::set(F, Parent); }

private:
  struct Access : GlobalValue {
    static void set(GlobalValue &Global, Module *To) { (Global.*&Access::setParent)(To); }
  };

  Function &F;
  Module *const Parent;
};

class DiagnosticWatcher : public DiagnosticHandler {
public:
  /// The assembly printer misses nothing, but would count the mnemonics of each block.
  bool isMissedOptRemarkEnabled(StringRef Pass) const override { return Pass != "asm-printer"; }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const DiagnosticInfo &Diagnostic) override {
    Stream &Out = Stream::get();
    const DiagnosticSeverity Severity = Diagnostic.getSeverity();
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Diagnostic);
    if (Severity == DS_Error || Severity == DS_Warning) {
      Out.moduleEvent("diagnostic")
          << Out.selected() << (Severity == DS_Error) << printed([&](raw_ostream &OS) {
               DiagnosticPrinterRawOStream Printer(OS);
               Diagnostic.print(Printer);
             });
    } else if (Remark && Remark->isMissed()) {
      Out.select(nameOf(Remark->getFunction()));
      Out.event("missed") << Out.Running << StringRef(Remark->getPassName())
                          << Remark->getRemarkName() << Remark->getMsg()
                          << (Remark->isLocationAvailable() ? Remark->getLocationStr() : "");
    }
    return true;
  }
};

} // namespace

std::string nameOf(const Function &F) {
  if (F.hasName())
    return F.getName().str();
  return printed([&](raw_ostream &Out) { F.printAsOperand(Out, false); }).substr(1);
}

IrWatcher::IrWatcher(const Module &M)
    : M(M), Slots(&M, /*ShouldInitializeAllMetadata=*/false),
      Other(Function::Create(FunctionType::get(Type::getVoidTy(M.getContext()), false),
                             GlobalValue::ExternalLinkage)),
      Empty(*new Module("", M.getContext())) {
  Empty.setDataLayout(M.getDataLayout());
  Empty.setTargetTriple(M.getTargetTriple());
  // The tracker numbers a function's metadata when it is first asked for any local value.
  const Argument Anything(Type::getInt1Ty(M.getContext()));
  for (const Function &F : M) {
    slotsFor(F).getLocalSlot(&Anything);
    if (F.getAttributes().hasFnAttrs())
      FirstAttributes.insert(F.getAttributes().getFnAttrs());
  }
  for (const GlobalValue &Global : M.global_values())
    FirstGlobals.insert(Global.getName());
  ModuleSlotTracker::MachineMDNodeListType Nodes;
  Slots.collectMDNodes(Nodes, 0, UINT_MAX);
  FirstNodes = Nodes.size();
  Slots.incorporateFunction(*Other);
}

bool IrWatcher::hasChanged(const Function &F, bool WithMetadata) {
  return hashOf(F, WithMetadata).replaces(Hashes[nameOf(F)]);
}

void IrWatcher::reportModule() {
  Stream::get().moduleEvent("module")
      << M.getModuleIdentifier() << Triple(M.getTargetTriple()).str()
      << printedInBulk([&](raw_ostream &Out) { Out << M; });
}

/// LLVM's printer walks all of a module's globals before it prints a function, so it is shown an
/// empty module. Only a structure type with no name needs the real one, which numbers it.
std::string IrWatcher::textOf(const Function &F) {
  auto print = [&] {
    Slots.incorporateFunction(*Other);
    return printedInBulk([&](raw_ostream &Out) { F.Value::print(Out, Slots); });
  };
  {
    const Reparenting Aside(F, Empty);
    std::string Text = print();
    if (!StringRef(Text).contains("%\"type 0x"))
      return Text;
  }
  return print();
}

void IrWatcher::report(const Function &F) {
  Stream::get().select(nameOf(F));
  std::string Text = textOf(F);
  if (F.getAttributes().hasFnAttrs() && !FirstAttributes.contains(F.getAttributes().getFnAttrs()))
    spellOutAttributes(Text, F);
  {
    Event Report = Stream::get().event("ir");
    List Earlier = (Report << Text).list();
    unsigned Place = 0;
    for (const Instruction &I : instructions(F))
      Earlier << std::exchange(Places[&I], ++Place);
  }
  Stream::get().commit();
}

void IrWatcher::reportAdditions() {
  Slots.incorporateFunction(*Other);
  Stream::get().moduleEvent("additions") << printed([&](raw_ostream &Out) {
    for (const GlobalValue &Global : M.global_values())
      if (!FirstGlobals.contains(Global.getName())) {
        std::string Text = printed([&](raw_ostream &Line) { Global.Value::print(Line, Slots); });
        spellOutType(Text, Global);
        Out << Text << '\n';
      }
    ModuleSlotTracker::MachineMDNodeListType Nodes;
    Slots.collectMDNodes(Nodes, FirstNodes, UINT_MAX);
    sort(Nodes, less_first());
    for (const MDNode *Node : make_second_range(Nodes)) {
      Node->print(Out, Slots, &M);
      Out << '\n';
    }
  });
}

ModuleSlotTracker &IrWatcher::slotsFor(const Function &F) {
  Slots.incorporateFunction(F);
  return Slots;
}

void watchDiagnostics(LLVMContext &Context) {
  Context.setDiagnosticHandler(std::make_unique<DiagnosticWatcher>());
}

} // namespace spillway
