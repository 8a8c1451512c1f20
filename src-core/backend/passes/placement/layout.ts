/** What the parts of block placement share. */
import { loopInfo, type LoopInfo } from '../../../analysis/loops.ts';
import type { Block } from '../../../model/block.ts';
import type { InstructionInfo } from '../../target/instructions.ts';
import { fallsThrough, routeOf, type Route } from '../branches.ts';
import type { PassContext } from '../pass.ts';
import { Chains } from './chains.ts';
import { Profile } from './profile.ts';

export class Layout {
  readonly profile: Profile;
  readonly chains: Chains;
  readonly info: InstructionInfo;
  /** As they were before any duplication. */
  readonly loops: LoopInfo;
  readonly favoursSize: boolean;
  /** By block id: its place in the order that the pass was given. */
  readonly places: Int32Array;

  constructor(readonly context: PassContext) {
    this.profile = new Profile(context.fn, context.module);

    this.info = context.target.instructions;
    this.loops = loopInfo(context.fn);
    this.favoursSize = context.level === 'Os' || context.level === 'Oz';
    const blocks = context.fn.blocks();
    this.places = new Int32Array(context.fn.allBlocks.length);
    blocks.forEach(({ id }, place) => (this.places[id] = place));
    // The input's order keeps branches short, which is worth more bytes than putting hot code first.
    this.chains = new Chains(context.fn, (head) =>
      this.favoursSize ? blocks.length - this.places[head.id] : this.profile.of(head),
    );
  }

  routeOf(block: Block): Route | undefined {
    return routeOf(this.context, block);
  }

  /** It falls into the next block, and cannot be made to jump there. */
  isTiedToNext(block: Block): boolean {
    return fallsThrough(block) && !this.routeOf(block);
  }

  /** How often `from` would fall into `to`, were that placed after it. */
  fallThrough(from: Block, to: Block): number {
    const frequency = from === to ? 0 : this.profile.edge(from, to);
    return frequency > 0 && this.routeOf(from) ? frequency : 0;
  }
}
