<!-- Two states side by side: the ends of the current pass, or a pinned step and the current one. -->
<script lang="ts">
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import { counted, grouped } from '../../ui/format.ts';
  import IconButton from '../../ui/IconButton.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import { ROW_HEIGHT } from '../../ui/scrolling.ts';
  import { paintTokens } from '../code/paint-tokens.ts';
  import { subjectUnder } from '../code/Tooltip.svelte';
  import { compare, folded, longestSide, snapshot, type DiffRow, type Side } from './compare.ts';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const { replay } = $derived(debug);
  const pass = $derived(debug.diff === 'pass' ? replay.timeline.passAt(debug.step) : undefined);
  const from = $derived(typeof debug.diff === 'number' ? debug.diff : (pass?.firstStep ?? 1) - 1);
  const to = $derived(pass?.lastStep ?? debug.step);
  const stateAt = (step: number): Side[] =>
    replay.visit(step, (fn) => snapshot(fn, replay.speller, session.layout));
  const left = $derived(stateAt(from));
  const all = $derived(compare(left, stateAt(to)));
  let folds = $state(true);
  const rows = $derived(folds ? folded(all) : all);
  const differing = $derived(all.filter(({ kind }) => kind !== 'same').length);
  const longest = $derived(longestSide(rows));
</script>

{#snippet half({ kind }: DiffRow, side: Side | undefined, other: Side | undefined, tone: string)}
  {const formerly = $derived(kind === 'changed' ? other?.tokens : undefined)}
  {const marked = $derived(side && kind !== 'same')}
  {const kin = $derived(side && debug.history?.kin.has(side.subject))}
  <div
    class={['half', marked && tone, { blank: !side, header: side?.isHeader, kin }]}
    data-subject={side?.subject}
  >
    <span class="sign">{marked ? (tone === 'bad' ? '−' : '+') : ''}</span>{#if side}<span
        class="tokens"
        {@attach paintTokens(side.tokens, {
          formerly,
          selection: debug.selection,
          kin: debug.history?.kin,
        })}
      ></span>{/if}
  </div>
{/snippet}

<section class="pane" aria-label="Diff">
  <div class="bar">
    <h2>Diff</h2>
    <span class="clip grow">
      {pass ? `all of ${pass.name}` : ''}
      <span class="soft">{counted(differing, 'line')} changed</span>
    </span>
    <IconButton
      label="Whole pass"
      text="Whole pass"
      pressed={debug.diff === 'pass'}
      onclick={() => (debug.diff = 'pass')}
    />
    <CommandButton command="diff.pin" text="Pin this step" pressed={debug.diff !== 'pass'} />
    <IconButton
      label="Fold"
      text="Fold"
      title="Fold unchanged lines"
      pressed={folds}
      onclick={() => (folds = !folds)}
    />
    <CommandButton
      command="listing.implicit"
      text="implicit"
      pressed={session.layout.showsImplicit}
    />
    <IconButton label="Close the diff" icon="close" onclick={() => (debug.diff = undefined)} />
  </div>
  <div class="pair heading soft">
    {#each [from, to] as step, side (side)}
      <span class="clip">
        Step {grouped(step)} · {replay.timeline.passAt(step)?.name ?? 'input'}
      </span>
    {/each}
  </div>
  <VirtualList label="Differences" count={rows.length} rowHeight={ROW_HEIGHT} tracksSideways>
    {#snippet row(index)}
      {const line = $derived(rows[index])}
      {#if line.kind === 'folded'}
        <p class="fold held soft">{counted(line.count, 'unchanged line')}</p>
      {:else}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
        <div
          class="track mono"
          style:--longest="{longest}ch"
          onclick={({ target }) => debug.select(subjectUnder(target))}
        >
          <div class="pair held">
            {@render half(line, line.left, line.right, 'bad')}
            {@render half(line, line.right, line.left, 'good')}
          </div>
        </div>
      {/if}
    {/snippet}
  </VirtualList>
</section>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
  }
  /* The list scrolls sideways by as much as the longest side needs. The halves hold still, and their text moves. */
  .track {
    width: calc(50% + var(--longest) + 6ch);
    min-width: 100%;
  }
  .held {
    position: relative;
    left: var(--scroll-left);
    width: var(--client-width);
  }
  .tokens {
    flex: 1;
    min-width: 0;
    overflow: clip;
    text-overflow: ellipsis;
    text-indent: calc(-1 * var(--scroll-left));
  }
  .heading {
    border-bottom: 1px solid var(--rule);
  }
  .heading span {
    padding: 4px 10px;
  }
  .half {
    --strong: color-mix(in srgb, var(--tone) 12%, transparent);
    display: flex;
    min-width: 0;
    border-right: 1px solid var(--rule);
    background: var(--wash);
    white-space: pre;
  }
  .kin {
    box-shadow: inset 3px 0 var(--accent);
    background: var(--wash, var(--accent-wash));
  }
  .blank {
    background: var(--panel);
  }
  .sign {
    flex: none;
    width: 4ch;
    padding-left: 1ch;
    color: var(--tone);
    font-weight: 700;
  }
  .header {
    font-weight: 600;
  }
  .header .sign {
    width: 2.5ch;
  }
  .fold {
    background: var(--panel);
    font-size: 11px;
    line-height: 18px;
    text-align: center;
  }
</style>
