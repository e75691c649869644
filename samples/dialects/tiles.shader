// Tiles: arcs that join into a maze, with light running along them. An unlit Unity shader.
Shader "Samples/Tiles"
{
    Properties
    {
        _MainTex ("Tint", 2D) = "white" {}
        _Ground ("Ground", Color) = (0.06, 0.07, 0.14, 1)
        _Glow ("Glow", Color) = (1, 0.55, 0.2, 1)
        _Rows ("Rows", Range(2, 30)) = 7
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #include "UnityCG.cginc"

            struct v2f
            {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
                UNITY_FOG_COORDS(1)
            };

            sampler2D _MainTex;
            float4 _MainTex_ST;
            fixed4 _Ground, _Glow;
            half _Rows;

            v2f vert(appdata_base v)
            {
                v2f o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                UNITY_TRANSFER_FOG(o, o.position);
                return o;
            }

            fixed4 frag(v2f i) : SV_Target
            {
                float2 p = i.uv * float2(_ScreenParams.x / _ScreenParams.y, 1) * _Rows;
                float2 tile = floor(p), q = frac(p) - 0.5;
                if (fmod(tile.x * tile.x * 7 + tile.y * 11 + tile.x * tile.y * 5, 13) < 6) q.x = -q.x;
                float away = abs(length(q - (q.x + q.y > 0 ? 0.5 : -0.5)) - 0.5);

                half pulse = 0.6 + 0.4 * sin(0.8 * p.x + 0.5 * p.y - _Time.z);
                fixed4 color = _Ground + _Glow * pulse * (1 - smoothstep(0.06, 0.08, away) + 0.35 * exp(-9 * away));
                color *= tex2D(_MainTex, i.uv);
                UNITY_APPLY_FOG(i.fogCoord, color);
                return color;
            }
            ENDCG
        }
    }
}
