/** Opens the session that a command names. */
import { buffer } from 'node:stream/consumers';
import { offerStandardInput } from '../store/open.ts';
import { withSession, type Session } from '../store/session.ts';
import { warn } from './terminal.ts';

/** Takes `-` for standard input, and warns of a session that is incomplete. */
export async function readSession<Result>(
  path: string,
  use: (session: Session) => Result | Promise<Result>,
): Promise<Result> {
  // A command may open its session several times, and standard input can be read only once.
  if (path === '-' && !process.stdin.readableEnded) offerStandardInput(await buffer(process.stdin));
  return withSession(path, (session) => {
    if (!session.info.complete) {
      const isSurvey = session.info.origin.kind === 'surveyed';
      const cause = isSurvey ? 'its build failed or was stopped' : 'recording was stopped';
      warn(`${path} is incomplete: ${cause}, so some functions are missing`);
    }
    return use(session);
  });
}
