{{credit}}// Ported by mainimage, through glslang and SPIRV-Cross.{{remarks}}
Shader "Unlit/{{name}}"
{
    Properties
    {
{{properties}}    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target {{target}}
            #include "UnityCG.cginc"

{{code}}
            struct v2f
            {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
            };

            v2f vert(appdata_img corner)
            {
                v2f result;
                result.position = UnityObjectToClipPos(corner.vertex);
                result.uv = corner.texcoord;
                return result;
            }

            // The image has the screen's size, and is stretched over the mesh's uv.
            float4 frag(v2f v2f_in) : SV_Target
            {
{{inputs}}                fragPosition = float4(v2f_in.uv * _ScreenParams.xy, 0.5, 1.0);
                // Where the mesh fills the screen, remove the rounding error of uv, which noise would show.
                float2 v2f_centre = floor(fragPosition.xy) + 0.5;
                if (all(abs(fragPosition.xy - v2f_centre) < 0.004)) fragPosition.xy = v2f_centre;
                frag_main();
                #ifndef UNITY_COLORSPACE_GAMMA
                {{output}}.rgb = GammaToLinearSpace(saturate({{output}}.rgb));
                #endif
                return {{output}};
            }
            ENDCG
        }
    }
}
