// "tiles.glsl"
// Licence: no licence stated
// Ported by mainimage, through glslang and SPIRV-Cross.
// Add InputsOf_tiles.cs to the object, which feeds iChannel0.
Shader "Unlit/tiles.glsl"
{
    Properties
    {
        // @mainimage iChannel0 {"type":"texture","file":"Resources/tiles/quarters.bytes","filter":"linear","wrap":"repeat","flip":true}
        [NoScaleOffset] iChannel0 ("iChannel0", 2D) = "black" {}
        gain ("gain", Range(0, 1)) = 0.75
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.5
            #include "UnityCG.cginc"

            uniform float gain;
            Texture2D<float4> iChannel0;
            SamplerState sampleriChannel0;
            static float3 iResolution;

            static float4 fragPosition;
            static float4 outColor;

            void mainImage(out float4 fragColor, float2 fragCoord)
            {
                fragColor = 0.0f.xxxx;
                fragColor = iChannel0.Sample(sampleriChannel0, (float2(2.0f, 1.0f) * fragCoord) / iResolution.xy) * gain;
            }

            void frag_main()
            {
                float4 color = float4(0.0f, 0.0f, 0.0f, 1.0f);
                float2 param_1 = fragPosition.xy;
                float4 param;
                mainImage(param, param_1);
                color = param;
                outColor = float4(color.xyz, 1.0f);
            }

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

            // The picture has the screen's size, and is spread over the mesh's uv.
            float4 frag(v2f v2f_in) : SV_Target
            {
                iResolution = float3(_ScreenParams.xy, 1.0);
                fragPosition = float4(v2f_in.uv * _ScreenParams.xy, 0.5, 1.0);
                // Where the mesh fills the screen, take out the rounding of uv: noise would show it.
                float2 v2f_centre = floor(fragPosition.xy) + 0.5;
                if (all(abs(fragPosition.xy - v2f_centre) < 0.004)) fragPosition.xy = v2f_centre;
                frag_main();
                #ifndef UNITY_COLORSPACE_GAMMA
                outColor.rgb = GammaToLinearSpace(saturate(outColor.rgb));
                #endif
                return outColor;
            }
            ENDCG
        }
    }
}
