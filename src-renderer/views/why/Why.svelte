<!-- The current step in a sentence, with its evidence, and what was refused for the selection. -->
<script lang="ts">
  import { importNarrator } from '../../../src-core/explain/llvm/dumps.ts';
  import { nounPhrase } from '../../../src-core/explain/values.ts';
  import type { VirtReg } from '../../../src-core/model/register.ts';
  import { showsFault } from '../../../src-core/session/findings.ts';
  import { spillCodeInFocus, subjectsShown } from '../../replay/spotlight.ts';
  import { subjectOfKey } from '../../replay/subjects.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import CommandButton from '../../ui/CommandButton.svelte';
  import Kind from '../../ui/Kind.svelte';
  import SubjectChip from '../../ui/SubjectChip.svelte';
  import { stepRemark } from '../../../src-core/session/reports/finding-words.ts';
  import CallStack from './CallStack.svelte';
  import Evidence from './Evidence.svelte';
  import Phrase from './Phrase.svelte';
  import Refusals from './Refusals.svelte';
  import Remarks from './Remarks.svelte';
  import SpillAnswer from './SpillAnswer.svelte';

  const { session, debug }: { session: OpenSession; debug: Debugger } = $props();
  const SUBJECTS_SHOWN = 8;
  /** Setting `scrollTop` lays the page out, which a step can seldom afford. */
  let isScrolled = false;
  const { step } = $derived(debug.frame);
  const explanation = $derived(debug.replay.explainStep(step.number));
  const subjects = $derived(subjectsShown(debug.frame, debug.replay).slice(0, SUBJECTS_SHOWN));
  const { values } = $derived(debug.annotations);
  const spillCode = $derived.by(() => {
    const instr = spillCodeInFocus(debug.frame, debug.selection, values);
    return instr && values?.spillCode(instr);
  });
  /** A variable is named in the summary, but a temporary needs more words. */
  const temporary = $derived.by(() => {
    const subject = step.subjects.at(0);
    const held = subject?.kind === 'reg' ? values?.describe(subject.id, step.number) : undefined;
    if (!subject || !held || held.variables.length > 0 || spillCode) return undefined;
    const name = debug.replay.linksAt(step.number).reg(subject.id as VirtReg);
    return `${name} holds ${nounPhrase(held)}.`;
  });
  const { bookmarkHere: mark } = $derived(session);
  const resultsHere = $derived(session.results.filter((result) => result.step === step.number));
  const finding = $derived(resultsHere.find(showsFault) ?? resultsHere.at(0));
  /** Who selects an instruction asks what was not done to it; who follows a register or a spill, the weights. */
  const weightsFirst = $derived(
    (debug.selection !== undefined && subjectOfKey(debug.selection).kind === 'reg') ||
      spillCode?.story.step === step.number,
  );
  const isInferred = $derived(Object.hasOwn(importNarrator, step.reason.rule));

  /** Another step or another selection is another question, whose answer begins at the top. */
  function rewind(body: HTMLElement): void {
    void [step, debug.selection];
    if (isScrolled) body.scrollTop = 0;
  }
</script>

<section class="pane" aria-label="Why">
  <div class="bar">
    <h2>Why</h2>
    <Kind kind={step.kind} />
    <span class="soft clip grow">{step.number > 0 ? `in ${step.pass}` : ''}</span>
    {#if finding}<span class={['badge', { bad: showsFault(finding) }]}>
        {stepRemark(finding)}
      </span>{/if}
    {#if isInferred}
      <span class="badge caution" title="Worked out by comparing dumps; LLVM did not say so.">
        inferred
      </span>
    {/if}
    {#if !step.settled}
      <span
        class="badge"
        title="The pass is part-way through: this state cannot be verified or run."
      >
        unsettled
      </span>
    {/if}
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="body padded stack"
    tabindex="0"
    onscroll={({ currentTarget }) => (isScrolled = currentTarget.scrollTop > 0)}
    {@attach rewind}
  >
    {#if mark && (mark.note || mark.label)}
      <aside class="callout" aria-label="Note">
        <div class="row">
          <strong class="grow">{mark.label || 'Note'}</strong>
          <span class="soft">
            {session.bookmarks.indexOf(mark) + 1} of {session.bookmarks.length}
          </span>
          <CommandButton command="bookmark.previous" icon="previous" />
          <CommandButton command="bookmark.next" icon="next" />
        </div>
        <p class="note">{mark.note}</p>
      </aside>
    {/if}
    {#if spillCode}<SpillAnswer
        {debug}
        story={spillCode.story}
        isYetToCome={spillCode.isYetToCome}
      />{/if}
    <p class="summary"><Phrase {debug} text={explanation.summary} namesVariables /></p>
    {#if temporary}<p class="soft"><Phrase {debug} text={temporary} /></p>{/if}
    {#if subjects.length > 0}
      <p class="row subjects">
        {#each subjects as subject, index (index)}<SubjectChip {debug} {subject} />{/each}
      </p>
    {/if}
    {#if debug.selection !== undefined && !weightsFirst}
      <Refusals {debug} subject={debug.selection}>
        {#if explanation.notes?.length && !explanation.evidence?.length}<h3>
            About this step
          </h3>{/if}
      </Refusals>
    {/if}
    <Evidence {debug} {explanation} />
    <CallStack {session} {debug} />
    <Remarks {debug} />
    {#if debug.selection !== undefined && weightsFirst}<Refusals
        {debug}
        subject={debug.selection}
      />{/if}
  </div>
</section>

<style>
  /* As a layer of its own, it changes without the rest of the window being compared. */
  .body {
    gap: 8px;
    contain: strict;
    scrollbar-gutter: stable;
    background: var(--paper);
    will-change: transform;
  }
  .summary {
    font-size: 13.5px;
    overflow-wrap: anywhere;
  }
  .subjects {
    flex-wrap: wrap;
    gap: 4px;
  }
  aside {
    padding: 3px 4px 7px 10px;
  }
  aside .row {
    gap: 0;
  }
  .note {
    white-space: pre-wrap;
  }
</style>
