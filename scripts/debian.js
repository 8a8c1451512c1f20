/** Installs missing Debian packages as root, and otherwise prints the command that does. */
import { fail, isMain, outputOf, run } from './support.js';

export const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'];
export const VIRTUAL_DISPLAY = ['xvfb', 'xauth', 'fonts-dejavu-core'];

/** The judges of the oracle and reference tests. */
const ORACLE_TOOLS = [
  ...['clang-22', 'llvm-22', 'llvm-22-tools', 'llvm-22-dev'],
  ...['clang-19', 'llvm-19', 'clang-14', 'llvm-14', 'llvm-15'],
  // The probe is built against three releases.
  ...['llvm-16', 'llvm-16-dev', 'llvm-19-dev', 'g++', 'libzstd-dev', 'libxml2-dev', 'zlib1g-dev'],
  ...['clang-format-22', 'clang-tidy-22'],
  ...['qemu-user', 'gcc-arm-linux-gnueabi', 'libc6-dev-armel-cross'],
  ...['gcc-arm-linux-gnueabihf', 'libc6-dev-armhf-cross'],
  ...['gcc-aarch64-linux-gnu', 'libc6-dev-arm64-cross'],
  ...['gcc-riscv64-linux-gnu', 'libc6-dev-riscv64-cross', 'gcc-x86-64-linux-gnu'],
  ...['gcc-s390x-linux-gnu', 'libc6-dev-s390x-cross'],
  ...['gcc-i686-linux-gnu', 'libc6-dev-i386-cross'],
  ...['gcc-powerpc64le-linux-gnu', 'libc6-dev-ppc64el-cross'],
  ...['libstdc++-12-dev-armhf-cross'],
  ...['libstdc++-12-dev-arm64-cross', 'libstdc++-12-dev-riscv64-cross'],
  ...['g++-aarch64-linux-gnu', 'g++-arm-linux-gnueabi'],
  ...['csmith', 'libcsmith-dev', 'libstb-dev', 'libxxhash-dev', 'time', 'chromium'],
  ...['make', 'cmake', 'ninja-build', 'ccache', 'gcc', 'libc6-dev'],
];

/**
 * Does nothing on a system without dpkg.
 * @param {string[]} packages
 */
export function ensurePackages(packages) {
  // Newer releases rename some libraries, and the new package provides the old name.
  const listing = outputOf([
    'dpkg-query',
    '-W',
    '-f',
    '${db:Status-Abbrev} ${Package} ${Provides}\n',
  ]);
  if (listing === undefined) return;
  const lines = listing.split('\n').filter((line) => line.startsWith('ii'));
  const installed = new Set(lines.flatMap((line) => line.split(/[\s,]+/)));
  const missing = packages.filter((name) => !installed.has(name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0) {
    fail(`some system packages are missing. Run:\n  sudo apt-get install ${missing.join(' ')}`);
  }
  // Standard output is left to the caller's result.
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run(['apt-get', 'update', '-qq'], { stdio: ['ignore', 2, 2] });
  const install = ['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...missing];
  run(install, { stdio: ['ignore', 2, 2], env });
}

if (isMain(import.meta.url)) {
  // Most people who have rustc have it from rustup.
  ensurePackages([
    ...ORACLE_TOOLS,
    ...(outputOf(['rustc', '--version']) ? [] : ['rustc', 'cargo']),
  ]);
}
