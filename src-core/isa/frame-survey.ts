/** What a frame's objects ask of its layout. */
import { FRAME_OBJECTS, type FrameObject } from '../mir/tables.ts';
import type { Func } from '../model/func.ts';

export interface FrameSurvey {
  /** Of any local variable, or 0 without one. */
  readonly largestAlignment: number;
  readonly hasVariableSizedObject: boolean;
}

function survey(objects: readonly (FrameObject | undefined)[]): FrameSurvey {
  return {
    largestAlignment: objects.reduce(
      (most, object) => (object?.kind === 'local' ? Math.max(most, object.alignment) : most),
      0,
    ),
    hasVariableSizedObject: objects.some((object) => object?.kind === 'variable-sized'),
  };
}

/** It is kept, since reserved registers are asked for often and a frame may have thousands of objects. */
export function surveyFrame(fn: Func): FrameSurvey {
  return fn.table(FRAME_OBJECTS).summary(survey);
}
