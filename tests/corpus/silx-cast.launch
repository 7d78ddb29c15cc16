define: output float[210] int:30 int:7 global=32,8
launch: u8_to_float uchar[210]:edges $output
launch: s8_to_float char[210]:edges $output
launch: u16_to_float ushort[210]:edges $output
launch: s16_to_float short[210]:edges $output
launch: u32_to_float uint[210]:edges $output
launch: s32_to_float int[210]:edges $output
