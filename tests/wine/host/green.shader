// HLSL makes the library start its worker.
Shader "Green" { SubShader { Pass {
CGPROGRAM
#pragma vertex vert_img
#pragma fragment frag
#include "UnityCG.cginc"
fixed4 frag(v2f_img i) : SV_Target { return fixed4(0, 1, 0, 1); }
ENDCG
} } }
