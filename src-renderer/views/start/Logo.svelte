<!-- The app's mark: live ranges stepping down, as water does over a spillway. -->
<script lang="ts">
  import icon from '../../../resources/icon.svg';
</script>

<img src={icon} alt="" width="52" height="52" />
