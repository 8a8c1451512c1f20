/** `npm run record-example`: records the start screen's run of clang again. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { llvmTool } from '../../../src-main/services/capture/llvm-tool.ts';
import { jobContext } from '../../../src-main/services/job.ts';
import { ProbeCapture } from '../../../src-main/services/probe/index.ts';
import type { KeptRun } from '../../../src-main/services/probe/kept-run.ts';
import { compress, expand } from '../../../src-main/store/packing.ts';
import { withScratchFolder } from '../../../src-main/system/cleanup.ts';
import { packagePath } from '../../../src-main/system/installation.ts';

const SOURCE = 'x86-filter.c';
const directory = packagePath('resources', 'examples');
const flags = ['--target=x86_64-linux-gnu', '-O2', '-g', '-fdebug-compilation-dir=.'];
const argv = ['clang-22', ...flags, '-c', SOURCE];

await withScratchFolder(async (scratch) => {
  const context = jobContext();
  const around = { directory, scratch, signal: context.signal };
  const request = { argv, record: '', rehearsal: true };
  const clang = await llvmTool({ argv, directory }, request, around, context);
  const probeRequest = { ...(await clang.probeRequest()), runCommand: () => clang.rehearse() };
  const probed = new ProbeCapture(probeRequest, context);
  await probed.run();
  const [job] = probed.jobs;
  if (job.differing.length > 0) throw new Error("the probe's code is not clang's");
  const events = (name: string) => {
    const bytes = readFileSync(join(job.folder, `${name}.events`));
    if (bytes.includes(scratch)) throw new Error('the events name the scratch folder');
    return bytes.toString('latin1');
  };
  const kept: KeptRun = {
    argv,
    toolVersion: clang.version,
    source: { path: `./${SOURCE}`, text: readFileSync(join(directory, SOURCE), 'utf8') },
    events: { optimiser: events('optimiser'), generator: events('generator') },
    emitted: Object.fromEntries(
      [...job.emitted].map(([name, { assembly, size }]) => [
        name,
        { assembly: assembly ? expand(assembly).toString() : undefined, size },
      ]),
    ),
  };
  writeFileSync(join(directory, 'x86-filter.events.gz'), compress(JSON.stringify(kept)));
});
