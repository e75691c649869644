<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-glsl">
    <comment>GLSL shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.glsl"/>
    <glob pattern="*.frag"/>
    <glob pattern="*.fsh"/>
  </mime-type>
  <!-- With this low weight, a .json file whose content does not match stays application/json. -->
  <mime-type type="application/x-shadertoy+json">
    <comment>Shadertoy shader</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.json" weight="10"/>
    <magic priority="60">
      <match type="string" value="&quot;renderpass&quot;" offset="0:4000"/>
    </magic>
  </mime-type>
</mime-info>
