/** `npm run miscompiles [NAME…]`: bisects the public miscompiles, and prints each answer. */
import { Command } from 'commander';
import { mkdirSync } from 'node:fs';
import { verdictLines } from '../../../src-main/cli/bisect-text.ts';
import { packagePath } from '../../../src-main/system/installation.ts';
import { bisectCase, driveCase, MISCOMPILES, type Miscompile } from './cases.ts';

const command = new Command('miscompiles')
  .argument('[names...]', 'parts of the names of cases; the default is all')
  .option('--fixed', 'bisect the command that compiles it rightly, which must not be accused')
  .option('--confirm', 'only run the driver, with the right code and the wrong')
  .option('-v, --verbose', 'print the whole answer')
  .parse();
const options = command.opts<{ fixed?: boolean; confirm?: boolean; verbose?: boolean }>();

function confirm(one: Miscompile, folder: string): [boolean, string] {
  const right = one.rightCommand ? driveCase(one, one.rightCommand, folder) : one.right;
  const wrong = driveCase(one, one.command, folder);
  return [right === one.right && wrong === one.wrong, `prints ${wrong} for ${right}`];
}

function bisect(one: Miscompile, folder: string): [boolean, string] {
  const result = bisectCase(one, options.fixed ? one.rightCommand! : one.command, folder);
  const { verdict, pass, oracle, evidence } = result;
  const answer = pass ? `${pass} (${oracle})` : `${verdict}: ${evidence.summary}`;
  return [
    options.fixed ? verdict !== 'broken' : pass === one.guiltyPass,
    options.verbose ? ['', ...verdictLines(result)].join('\n    ') : answer,
  ];
}

const chosen = MISCOMPILES.filter(
  ({ name }) => command.args.length === 0 || command.args.some((part) => name.includes(part)),
).filter(({ rightCommand }) => !options.fixed || rightCommand);
const passed = chosen.filter((one) => {
  const folder = packagePath('out', 'miscompiles', one.name);
  mkdirSync(folder, { recursive: true });
  const [isRight, answer] = (options.confirm ? confirm : bisect)(one, folder);
  console.log(`${isRight ? 'right' : 'WRONG'} ${one.name}: ${answer}`);
  return isRight;
});
console.log(`${passed.length} of ${chosen.length} are right. The sessions are in out/miscompiles.`);
process.exitCode = passed.length === chosen.length ? 0 : 1;
