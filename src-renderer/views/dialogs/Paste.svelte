<!-- Takes IR, MIR or a log as text. After an error it opens again with the caret at the place. -->
<script lang="ts">
  import { useApp } from '../../state/app.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import TargetFields from './TargetFields.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const app = useApp();
  const { request, problem } = app.workbench.context;
  const last = request?.kind === 'text' ? request : undefined;
  let text = $state(last?.text ?? '');
  let target = $state(last?.options?.target ?? '');
  let level = $state(last?.options?.level);

  function showError(area: HTMLTextAreaElement): void {
    if (!last || !problem?.place) return;
    const lines = last.text.split('\n').slice(0, problem.place.line);
    const end = lines.join('\n').length;
    area.setSelectionRange(end - lines[lines.length - 1].length + problem.place.column - 1, end);
  }

  const onsubmit = (): void =>
    app.open({ kind: 'text', text, options: { target: target.trim() || undefined, level } });
</script>

<Dialog title="Paste IR, MIR or a log of LLVM" width={820} action="Open" {onsubmit} {onclose}>
  <textarea
    class="mono"
    aria-label="Text"
    rows="18"
    spellcheck="false"
    required
    bind:value={text}
    {@attach showError}></textarea>
  {#if last && problem}<p class="callout bad">{problem.message}</p>{/if}
  <TargetFields bind:target bind:level />
</Dialog>

<style>
  textarea {
    resize: vertical;
    white-space: pre;
  }
</style>
