<!-- The draggable line between two panes. -->
<script lang="ts">
  import { PaneResizer } from 'paneforge';

  const { label }: { label: string } = $props();
</script>

<PaneResizer class="divider" aria-label="Resize {label}" />

<style>
  :global(.divider) {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--rule);
  }
  :global(.divider::after) {
    position: absolute;
    inset: -3px;
    content: '';
  }
  :global(.divider:is(:hover, :focus-visible, [data-active])) {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }
</style>
