<!-- A step's kind, with the hue of its tick on the timeline. -->
<script lang="ts">
  import { kindStyle } from './kinds.ts';

  const { kind }: { kind: string } = $props();
</script>

<span class="hue-{kindStyle(kind).hue}">{kind}</span>

<style>
  span {
    flex: none;
    font-weight: 600;
    white-space: nowrap;
  }
  span::before {
    display: inline-block;
    width: 4px;
    height: 11px;
    margin-right: 5px;
    border-radius: 1px;
    background: var(--hue);
    content: '';
    vertical-align: -1px;
  }
</style>
