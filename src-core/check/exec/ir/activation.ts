/** The stack of one execution of an IR function. */
import type { Instr } from '../../../model/instr.ts';
import { cannotExecute } from '../stop.ts';
import type { Cell, Scalar, Value } from '../values.ts';
import type { World } from '../world/world.ts';

const GAP = 64;

export class Activation {
  /** What a variadic function was given beyond its parameters. */
  readonly extraArguments: Value[] = [];
  /** Its latest call of `setjmp`. */
  mark: Instr | undefined;
  /** The bytes of those inputs of the current instruction that are partly defined, and of its result if that is. */
  inputBytes: readonly (readonly Cell[] | undefined)[] | undefined = undefined;
  resultBytes: readonly Cell[] | undefined = undefined;
  private readonly objects: Scalar[] = [];

  constructor(
    readonly world: World,
    public stack = world.program.space.stackTop,
    readonly isNested = false,
  ) {}

  /** For a callee that is executed. */
  nested(): Activation {
    return new Activation(this.world, this.stack, true);
  }

  end(): void {
    for (const object of this.objects) this.world.setLifetime(object, false);
  }

  allocate(name: string, size: number, alignment: number): Scalar {
    const step = Math.max(alignment, GAP);
    this.stack = Math.floor((this.stack - size - GAP) / step) * step;
    const { largestObject, allocationsEnd } = this.world.program.space;
    if (size > largestObject || this.stack < allocationsEnd) {
      cannotExecute(`an allocation of ${size} bytes`);
    }
    const skew = this.world.alignsBarely && 2 * alignment <= GAP ? alignment : 0;
    const object = this.world.declare(name, this.stack + skew, size, alignment);
    this.objects.push(object);
    return object;
  }
}
