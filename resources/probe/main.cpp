// The probe: a stand-in for llc that takes the same options, always writes text, and reports what
// LLVM does on the way.
#include "pipeline.h"
#include "versions.h"
#include "watcher.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#endif

namespace spillway {
namespace {

const codegen::RegisterCodeGenFlags SharedOptions;

// The options that llc declares for itself.
cl::opt<std::string> InputPath(cl::Positional, cl::Required);
cl::opt<std::string> OutputPath("o", cl::Required);
cl::opt<std::string> InputLanguage("x");
cl::opt<std::string> GivenTriple("mtriple");
cl::opt<char> Level("O", cl::Prefix, cl::init('2'));
cl::list<std::string> PassesToRun("run-pass", cl::CommaSeparated);
cl::list<std::string> IncludeFolders("I");
cl::opt<std::string> BinutilsVersion("binutils-version");
cl::opt<std::string> SplitDwarfFile("split-dwarf-file");
cl::opt<bool> SkipsVerifier("disable-verify");
cl::opt<bool> KnowsNoLibrary("disable-simplify-libcalls");
cl::opt<bool> ShowsEncoding("show-mc-encoding");
cl::opt<bool> IsVerbose("asm-verbose", cl::init(true));
cl::opt<bool> KeepsComments("preserve-as-comments", cl::init(true));

/// Any other option is left out. If it matters, the code differs from the tool's, which is checked.
cl::list<std::string> UnknownOptions(cl::Sink);
cl::opt<bool>
    KeepsAttributes("probe-keep-attributes",
                    cl::desc("Leave functions the CPU and features that clang gave them"));

[[noreturn]] void fail(const Twine &Message) {
  errs() << Message << '\n';
  std::exit(2);
}

void initialiseLlvm() {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  for (auto *Initialise : {initializeCore, initializeCodeGen, initializeScalarOpts,
                           initializeVectorization, initializeTransformUtils, initializeGlobalISel})
    Initialise(*PassRegistry::getPassRegistry());
}

std::unique_ptr<TargetMachine> makeMachine(StringRef ModuleTriple) {
  const std::string Named =
      GivenTriple.empty() ? ModuleTriple.str() : Triple::normalize(GivenTriple);
  Triple Name(Named.empty() ? LLVM_DEFAULT_TARGET_TRIPLE : Named);
  std::string Problem;
  const Target *Found = TargetRegistry::lookupTarget(codegen::getMArch(), Name, Problem);
  const auto Effort = CodeGenOpt::parseLevel(Level);
  if (!Found || !Effort)
    fail(Found ? "the optimisation level is not 0, 1, 2 or 3" : Problem);
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(Name);
  Options.BinutilsVersion = TargetMachine::parseBinutilsVersion(BinutilsVersion);
  Options.MCOptions.ShowMCEncoding = ShowsEncoding;
  Options.MCOptions.AsmVerbose = IsVerbose;
  Options.MCOptions.PreserveAsmComments = KeepsComments;
  Options.MCOptions.IASSearchPaths = IncludeFolders;
  Options.MCOptions.SplitDwarfFile = SplitDwarfFile;
  return std::unique_ptr<TargetMachine>(Found->createTargetMachine(
      tripleArgument(Name), codegen::getCPUStr(), codegen::getFeaturesStr(), Options,
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(), *Effort));
}

struct Input {
  std::unique_ptr<MIRParser> Mir;
  std::unique_ptr<Module> M;
  std::unique_ptr<TargetMachine> Machine;
};

/// The machine is made as soon as the triple is known, since its data layout overrides the
/// module's.
Input readInput(LLVMContext &Context) {
  Input Read;
  SMDiagnostic Problem;
  auto layoutFor = [&](StringRef ModuleTriple, StringRef) -> std::optional<std::string> {
    Read.Machine = makeMachine(ModuleTriple);
    return Read.Machine->createDataLayout().getStringRepresentation();
  };
  auto configure = [](Function &F) {
    if (!KeepsAttributes)
      codegen::setFunctionAttributes(codegen::getCPUStr(), codegen::getFeaturesStr(), F);
  };
  if (InputLanguage == "mir" || (InputLanguage.empty() && StringRef(InputPath).ends_with(".mir"))) {
    Read.Mir = createMIRParserFromFile(InputPath, Problem, Context, configure);
    Read.M = Read.Mir ? Read.Mir->parseIRModule(layoutFor) : nullptr;
  } else {
    Read.M = parseIRFile(InputPath, Problem, Context, ParserCallbacks(layoutFor));
  }
  if (!Read.M)
    fail(printed([&](raw_ostream &Out) { Problem.print(nullptr, Out); }));
  // Clang's bitcode is in a scratch folder, whose name would mean nothing later.
  if (KeepsAttributes)
    Read.M->setModuleIdentifier(Read.M->getSourceFileName());
  if (!GivenTriple.empty())
    Read.M->setTargetTriple(tripleArgument(Triple(Triple::normalize(GivenTriple))));
  if (const auto Model = Read.M->getCodeModel(); Model && !codegen::getExplicitCodeModel())
    Read.Machine->setCodeModel(*Model);
  for_each(*Read.M, configure);
  if (!SkipsVerifier && verifyModule(*Read.M, &errs()))
    fail("the module is not valid");
  return Read;
}

void addLibraryInfo(WatchedPipeline &Passes, const Input &Read) {
  const Triple Name(Read.M->getTargetTriple());
#if LLVM_VERSION_MAJOR >= 22
  const TargetOptions &Options = Read.Machine->Options;
  TargetLibraryInfoImpl Library(Name, Options.VecLib);
  Passes.add(new RuntimeLibraryInfoWrapper(Name, Options.ExceptionModel, Options.FloatABIType,
                                           Options.EABIVersion, Options.MCOptions.ABIName,
                                           Options.VecLib));
#else
  TargetLibraryInfoImpl Library(Name);
#endif
  if (KnowsNoLibrary)
    Library.disableAllFunctions();
  Passes.add(new TargetLibraryInfoWrapperPass(Library));
}

void addNamedPasses(WatchedPipeline &Passes, TargetPassConfig &Config, raw_ostream &Out) {
  Config.setDisableVerify(SkipsVerifier);
  for (const std::string &Name : PassesToRun) {
    const PassInfo *Info = PassRegistry::getPassRegistry()->getPassInfo(Name);
    if (Name == "none")
      continue;
    if (!Info || !Info->getNormalCtor())
      fail("there is no pass named " + Name);
    Config.addMachinePrePasses();
    Passes.add(Info->createPass());
    Config.addMachinePostPasses("After " + Name);
  }
  Config.setInitialized();
  Passes.add(createPrintMIRPass(Out));
  Passes.add(createFreeMachineFunctionPass());
}

void compile(Input &Read, raw_pwrite_stream &Out) {
  auto &Generator = static_cast<CodeGenerator &>(*Read.Machine);
  auto *Machine = new MachineModuleInfoWrapperPass(&Generator);
  WatchedPipeline Passes(Machine->getMMI());
  addLibraryInfo(Passes, Read);
  if (!PassesToRun.empty()) {
    TargetPassConfig *Config = Generator.createPassConfig(Passes);
    Passes.add(Config);
    Passes.add(Machine);
    addNamedPasses(Passes, *Config, Out);
  } else if (Generator.addPassesToEmitFile(Passes, Out, nullptr, AssemblyFile, SkipsVerifier,
                                           Machine)) {
    fail("the target writes no assembly");
  }
  Generator.getObjFileLowering()->Initialize(Machine->getMMI().getContext(), Generator);
  if (Read.Mir && Read.Mir->parseMachineFunctions(*Read.M, Machine->getMMI()))
    fail("the machine functions cannot be read");
  Passes.run(*Read.M);
}

void keepEventsOnCrash() {
  sys::AddSignalHandler([](void *) { Stream::get().writeCrash(""); }, nullptr);
  install_fatal_error_handler([](void *, const char *Message, bool) {
    Stream::get().writeCrash(Message);
    errs() << "LLVM ERROR: " << Message << '\n';
    std::_Exit(1);
  });
}

} // namespace
} // namespace spillway

int main(int Count, char **Arguments) {
  using namespace spillway;
  const InitLLVM Llvm(Count, Arguments);
  initialiseLlvm();
  cl::ParseCommandLineOptions(Count, Arguments);
  keepEventsOnCrash();
  LLVMContext Context;
  Input Read = readInput(Context);
  watchDiagnostics(Context);
  std::error_code Problem;
  raw_fd_ostream Out(OutputPath, Problem);
  if (Problem)
    fail(OutputPath + ": " + Problem.message());
  compile(Read, Out);
  Out.close();
  Watcher::Current->finishModule();
  // Freeing a large module takes as long as several passes.
  std::_Exit(0);
}
