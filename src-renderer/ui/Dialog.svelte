<!-- A modal dialog around a form. Escape and a click outside it close it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    title: string;
    width?: number;
    /** Without a heading or padding. */
    bare?: boolean;
    /** The words on the button that submits, if there is one. */
    action?: string;
    onsubmit?: () => void;
    onclose: () => void;
    children: Snippet;
  }

  const { title, width = 560, bare, action, onsubmit, onclose, children }: Props = $props();

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input, textarea, select')?.focus();
    return () => opener instanceof HTMLElement && opener.focus();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<dialog aria-label={title} style:width="{width}px" closedby="any" {onclose} {@attach show}>
  <form class={{ stack: !bare }} onsubmit={submit}>
    {#if !bare}
      <div class="row">
        <h2 class="grow clip">{title}</h2>
        <IconButton label="Close" icon="close" onclick={onclose} />
      </div>
    {/if}
    {@render children()}
    {#if action}
      <div class="row actions">
        <button type="button" class="button" onclick={onclose}>Cancel</button>
        <button class="button primary">{action}</button>
      </div>
    {/if}
  </form>
</dialog>

<style>
  dialog {
    max-width: 94vw;
    max-height: 86vh;
    margin-top: 7vh;
    padding: 0;
    border: 1px solid var(--rule-strong);
    border-radius: 9px;
    background: var(--paper);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog::backdrop {
    background: #0006;
  }
  .stack {
    gap: 12px;
    padding: 14px 18px 18px;
  }
  h2 {
    color: var(--ink);
    font-size: 14px;
  }
  .actions {
    justify-content: flex-end;
  }
</style>
