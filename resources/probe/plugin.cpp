// A plugin for clang's optimiser, which reports each function that a pass has changed.
#include "ir.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif
#include "llvm/Support/Signals.h"

namespace spillway {
namespace {

/// Loop passes take turns on each loop, and each report holds the whole function. So one run of
/// them reports this many instructions at most, and the rest of its work as one change.
constexpr unsigned LoopBudget = 12000;

template <typename Unit> const Unit *unitAs(Any &IR) {
  const Unit **Found = any_cast<const Unit *>(&IR);
  return Found ? *Found : nullptr;
}

class OptimiserWatcher {
public:
  void before(StringRef Pass, Any IR) {
    Running.push_back(scopeOf(IR));
    Stream::get().Running = Pass;
    if (!Watcher && Running.back().Whole)
      begin(*Running.back().Whole);
    if (Pass == "FunctionToLoopPassAdaptor")
      SpentOnLoops = 0;
  }

  void after(StringRef Pass, const PreservedAnalyses &Preserved) {
    const Scope Ended = Running.pop_back_val();
    if (Watcher && !Preserved.areAllPreserved())
      reportChanges(Pass, Ended);
    if (Running.empty())
      Stream::get().write();
  }

private:
  /// What a pass runs on. It is noted beforehand, since a pass may delete its loop or function.
  struct Scope {
    StringRef Kind;
    const Module *Whole = nullptr;
    SmallVector<WeakVH, 1> Functions;
  };

  static Scope scopeOf(Any &IR) {
    auto handle = [](const Function *F) { return WeakVH(const_cast<Function *>(F)); };
    if (const auto *F = unitAs<Function>(IR))
      return {"function", nullptr, {handle(F)}};
    if (const auto *L = unitAs<Loop>(IR))
      return {"loop", nullptr, {handle(L->getHeader()->getParent())}};
    Scope Several{"functions", unitAs<Module>(IR), {}};
    if (const auto *Component = unitAs<LazyCallGraph::SCC>(IR))
      for (const LazyCallGraph::Node &Node : *Component)
        Several.Functions.push_back(handle(&Node.getFunction()));
    return Several;
  }

  void begin(const Module &M) {
    Watcher = std::make_unique<IrWatcher>(M);
    Watcher->reportModule();
    watchDiagnostics(M.getContext());
    sys::AddSignalHandler([](void *) { Stream::get().writeCrash(""); }, nullptr);
    reportChanges("input", {"functions", &M, {}});
  }

  void reportChanges(StringRef Pass, const Scope &Ended) {
    if (Ended.Whole)
      for (const Function &F : *Ended.Whole)
        reportChange(Pass, Ended.Kind, F);
    for (const WeakVH &Handle : Ended.Functions)
      if (Handle)
        reportChange(Pass, Ended.Kind, *cast<Function>(Handle));
  }

  void reportChange(StringRef Pass, StringRef Kind, const Function &F) {
    Stream &Out = Stream::get();
    if (F.isDeclaration())
      return;
    if (Kind == "loop" && SpentOnLoops > LoopBudget) {
      Out.select(nameOf(F));
      Out.event("unreported") << Out.pass(Pass, Pass);
      return;
    }
    if (!Watcher->hasChanged(F, /*WithMetadata=*/true))
      return;
    if (Kind == "loop")
      SpentOnLoops += F.getInstructionCount();
    Out.select(nameOf(F));
    Out.event("pass") << Out.pass(Pass, Pass) << (Kind == "functions");
    Watcher->report(F);
  }

  std::unique_ptr<IrWatcher> Watcher;
  SmallVector<Scope> Running;
  unsigned SpentOnLoops = 0;
};

void watchOptimiser(PassBuilder &Builder) {
  static auto &Watcher = *new OptimiserWatcher; // Never destroyed, since the module goes first.
  PassInstrumentationCallbacks &Callbacks = *Builder.getPassInstrumentationCallbacks();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, Any IR) { Watcher.before(Pass, std::move(IR)); });
  Callbacks.registerAfterPassCallback(
      [](StringRef Pass, const Any &, const PreservedAnalyses &Kept) {
        Watcher.after(Pass, Kept);
      });
  Callbacks.registerAfterPassInvalidatedCallback(
      [](StringRef Pass, const PreservedAnalyses &Kept) { Watcher.after(Pass, Kept); });
}

} // namespace
} // namespace spillway

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Spillway", "1", spillway::watchOptimiser};
}
