// Written by scripts/special_tables.py. Change that script, not this file.

// (atanh(v) - v) / v^3 with x = v^2, for x from 0 to 0.25.
static T fit_atanh(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(4.0), square = t * t;
#if BITS == 32
    T even = (T)3.8312337e-05f;
    even = mul_add(even, square, (T)0.00038145273f);
    even = mul_add(even, square, (T)0.008930241f);
    even = mul_add(even, square, (T)0.33333334f);
    T odd = (T)3.9494193e-05f;
    odd = mul_add(odd, square, (T)0.0017264261f);
    odd = mul_add(odd, square, (T)0.049999893f);
#else
    T even = (T)-8.705772866509555e-09;
    even = mul_add(even, square, (T)1.12799321359774e-08);
    even = mul_add(even, square, (T)7.871249521363556e-07);
    even = mul_add(even, square, (T)1.6274077914688668e-05);
    even = mul_add(even, square, (T)0.00035511358716432416);
    even = mul_add(even, square, (T)0.008928571428423635);
    even = mul_add(even, square, (T)0.3333333333333333);
    T odd = (T)3.158146270705518e-09;
    odd = mul_add(odd, square, (T)3.2590061651635594e-08);
    odd = mul_add(odd, square, (T)2.0806930146716113e-07);
    odd = mul_add(odd, square, (T)3.597034925865049e-06);
    odd = mul_add(odd, square, (T)7.512057920568168e-05);
    odd = mul_add(odd, square, (T)0.0017361111148481434);
    odd = mul_add(odd, square, (T)0.0500000000000023);
#endif
    return mul_add(odd, t, even);
}

// sin(pi y) / y with x = y^2, for x from 0 to 0.25.
static T fit_sine(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(4.0), square = t * t;
#if BITS == 32
    T even = (T)0.00030335024f;
    even = mul_add(even, square, (T)0.15937984f);
    even = mul_add(even, square, (T)3.1415927f);
    T odd = (T)-0.009348301f;
    odd = mul_add(odd, square, (T)-1.2919276f);
#else
    T even = (T)1.1745982781357245e-11;
    even = mul_add(even, square, (T)1.1384272876540239e-07);
    even = mul_add(even, square, (T)0.00032088236942626387);
    even = mul_add(even, square, (T)0.1593852524923313);
    even = mul_add(even, square, (T)3.141592653589793);
    T odd = (T)-1.3368834915478035e-09;
    odd = mul_add(odd, square, (T)-7.197686041106665e-06);
    odd = mul_add(odd, square, (T)-0.009363508270608532);
    odd = mul_add(odd, square, (T)-1.2919281950124923);
#endif
    return mul_add(odd, t, even);
}

// erf(y) / y with x = y^2, for x from 0 to 1.
static T fit_erf(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(1.0), square = t * t;
#if BITS == 32
    T even = (T)7.8824974e-05f;
    even = mul_add(even, square, (T)0.005189312f);
    even = mul_add(even, square, (T)0.11283597f);
    even = mul_add(even, square, (T)1.1283791f);
    T odd = (T)-0.0008018855f;
    odd = mul_add(odd, square, (T)-0.026854329f);
    odd = mul_add(odd, square, (T)-0.37612626f);
#else
    T even = (T)1.3721520406351094e-08;
    even = mul_add(even, square, (T)1.6447471190594618e-06);
    even = mul_add(even, square, (T)0.00012055295112667001);
    even = mul_add(even, square, (T)0.005223977607269946);
    even = mul_add(even, square, (T)0.1128379167094513);
    even = mul_add(even, square, (T)1.1283791670955126);
    T odd = (T)-7.798543850549947e-10;
    odd = mul_add(odd, square, (T)-1.6208829856810202e-07);
    odd = mul_add(odd, square, (T)-1.4924740785377576e-05);
    odd = mul_add(odd, square, (T)-0.0008548325982543225);
    odd = mul_add(odd, square, (T)-0.026866170643256995);
    odd = mul_add(odd, square, (T)-0.37612638903183543);
#endif
    return mul_add(odd, t, even);
}

// (y + 1/2) erfcx(y) with x = y / (y + 4), for x from 0 to 1.
static T fit_erfcx(T x)
{
    T t = (x - (T)REAL(0.5)) * (T)REAL(2.0), square = t * t;
#if BITS == 32
    T even = (T)5.7104087e-05f;
    even = mul_add(even, square, (T)-0.0003545664f);
    even = mul_add(even, square, (T)-0.008115196f);
    even = mul_add(even, square, (T)-0.03315952f);
    even = mul_add(even, square, (T)-0.050520472f);
    even = mul_add(even, square, (T)0.0076898844f);
    even = mul_add(even, square, (T)0.6164976f);
    T odd = (T)-0.00012421836f;
    odd = mul_add(odd, square, (T)0.0025411348f);
    odd = mul_add(odd, square, (T)0.01857023f);
    odd = mul_add(odd, square, (T)0.0468701f);
    odd = mul_add(odd, square, (T)0.034048088f);
    odd = mul_add(odd, square, (T)-0.06981055f);
#else
    T even = (T)-1.3297998451213446e-10;
    even = mul_add(even, square, (T)1.5847940957824086e-09);
    even = mul_add(even, square, (T)-1.02803246378496e-08);
    even = mul_add(even, square, (T)3.873496363508971e-08);
    even = mul_add(even, square, (T)1.459866688981506e-07);
    even = mul_add(even, square, (T)-5.610643506176743e-06);
    even = mul_add(even, square, (T)7.531074500620235e-05);
    even = mul_add(even, square, (T)-0.0003788866306865478);
    even = mul_add(even, square, (T)-0.008098867029899632);
    even = mul_add(even, square, (T)-0.033165182906093486);
    even = mul_add(even, square, (T)-0.05051953301815028);
    even = mul_add(even, square, (T)0.007689826051309802);
    even = mul_add(even, square, (T)0.6164975593127763);
    T odd = (T)4.655872489116286e-10;
    odd = mul_add(odd, square, (T)-6.173433021911765e-09);
    odd = mul_add(odd, square, (T)5.316927809297442e-08);
    odd = mul_add(odd, square, (T)-4.105469521280284e-07);
    odd = mul_add(odd, square, (T)2.853302207447867e-06);
    odd = mul_add(odd, square, (T)-1.2198873211218208e-05);
    odd = mul_add(odd, square, (T)-9.962857330545594e-05);
    odd = mul_add(odd, square, (T)0.0025159850338287446);
    odd = mul_add(odd, square, (T)0.018583757763277836);
    odd = mul_add(odd, square, (T)0.0468664174995472);
    odd = mul_add(odd, square, (T)0.03404852712733454);
    odd = mul_add(odd, square, (T)-0.06981055842028115);
#endif
    return mul_add(odd, t, even);
}

// erfinv(y) / y with x = -log(1 - y^2), for x from 0 to 6.
static T fit_erfinv(T x)
{
    T t = (x - (T)REAL(3.0)) * (T)REAL(0.25), square = t * t;
#if BITS == 32
    T even = (T)0.00070799026f;
    even = mul_add(even, square, (T)-0.0012731489f);
    even = mul_add(even, square, (T)-0.007239673f);
    even = mul_add(even, square, (T)0.049946092f);
    even = mul_add(even, square, (T)-0.09181066f);
    even = mul_add(even, square, (T)1.623542f);
    T odd = (T)-0.001423606f;
    odd = mul_add(odd, square, (T)0.007332941f);
    odd = mul_add(odd, square, (T)-0.013008063f);
    odd = mul_add(odd, square, (T)-0.053517208f);
    odd = mul_add(odd, square, (T)0.9665217f);
#else
    T even = (T)-1.7865586142922117e-07;
    even = mul_add(even, square, (T)2.24134648776575e-06);
    even = mul_add(even, square, (T)-1.1166287948288844e-05);
    even = mul_add(even, square, (T)2.7222873353673602e-05);
    even = mul_add(even, square, (T)1.6632039678577527e-06);
    even = mul_add(even, square, (T)-0.0002907250534625455);
    even = mul_add(even, square, (T)0.0011647555995397847);
    even = mul_add(even, square, (T)-0.0015524643742579735);
    even = mul_add(even, square, (T)-0.007159816587406782);
    even = mul_add(even, square, (T)0.04993569904988941);
    even = mul_add(even, square, (T)-0.09181016353609513);
    even = mul_add(even, square, (T)1.6235420064648298);
    T odd = (T)2.9745416452063587e-07;
    odd = mul_add(odd, square, (T)-1.6974453154475584e-06);
    odd = mul_add(odd, square, (T)3.5039007846358786e-06);
    odd = mul_add(odd, square, (T)4.7363322087447815e-06);
    odd = mul_add(odd, square, (T)-5.684695073046215e-05);
    odd = mul_add(odd, square, (T)0.00018112911214568494);
    odd = mul_add(odd, square, (T)-0.00013180930846276508);
    odd = mul_add(odd, square, (T)-0.0014331880306403132);
    odd = mul_add(odd, square, (T)0.007372561199146423);
    odd = mul_add(odd, square, (T)-0.013021616781509607);
    odd = mul_add(odd, square, (T)-0.05351563372220793);
    odd = mul_add(odd, square, (T)0.9665216166646332);
#endif
    return mul_add(odd, t, even);
}

// erfinv(y) / sqrt(w) with w = -log(1 - y^2) and x = log(w), for x from 1.75 to 6.75.
static T fit_erfinv_tail(T x)
{
    T t = (x - (T)REAL(4.25)) * (T)REAL(0.5), square = t * t;
#if BITS == 32
    T even = (T)2.7359295e-06f;
    even = mul_add(even, square, (T)-3.1375348e-05f);
    even = mul_add(even, square, (T)6.423733e-05f);
    even = mul_add(even, square, (T)-2.182984e-05f);
    even = mul_add(even, square, (T)0.0005556348f);
    even = mul_add(even, square, (T)-0.00022080002f);
    even = mul_add(even, square, (T)-0.014553137f);
    even = mul_add(even, square, (T)0.9856544f);
    T odd = (T)-6.9327853e-06f;
    odd = mul_add(odd, square, (T)4.5917754e-05f);
    odd = mul_add(odd, square, (T)-9.221402e-05f);
    odd = mul_add(odd, square, (T)9.248474e-05f);
    odd = mul_add(odd, square, (T)-0.00024548106f);
    odd = mul_add(odd, square, (T)-0.0007834648f);
    odd = mul_add(odd, square, (T)0.0050274944f);
    odd = mul_add(odd, square, (T)0.021610238f);
#else
    T even = (T)-3.285327219140207e-08;
    even = mul_add(even, square, (T)6.803048065720989e-07);
    even = mul_add(even, square, (T)-6.567508321976464e-06);
    even = mul_add(even, square, (T)3.92005924256275e-05);
    even = mul_add(even, square, (T)-0.00016169933051515023);
    even = mul_add(even, square, (T)0.00048776902299229084);
    even = mul_add(even, square, (T)-0.0011099270256575964);
    even = mul_add(even, square, (T)0.0019365704239322342);
    even = mul_add(even, square, (T)-0.002608173290742374);
    even = mul_add(even, square, (T)0.002713132760009109);
    even = mul_add(even, square, (T)-0.002177191639630458);
    even = mul_add(even, square, (T)0.0013512477436820347);
    even = mul_add(even, square, (T)-0.0006542131339977965);
    even = mul_add(even, square, (T)0.00024765479950314623);
    even = mul_add(even, square, (T)-7.302502022380364e-05);
    even = mul_add(even, square, (T)1.661589744373433e-05);
    even = mul_add(even, square, (T)-2.8133663711830867e-06);
    even = mul_add(even, square, (T)-5.400516908948882e-07);
    even = mul_add(even, square, (T)-4.944320950696902e-06);
    even = mul_add(even, square, (T)4.517267467174357e-05);
    even = mul_add(even, square, (T)0.0005241977163163924);
    even = mul_add(even, square, (T)-0.0002139794353158284);
    even = mul_add(even, square, (T)-0.014553681778498992);
    even = mul_add(even, square, (T)0.985654411257095);
    T odd = (T)6.235720380677456e-08;
    odd = mul_add(odd, square, (T)-1.1883186017950515e-06);
    odd = mul_add(odd, square, (T)1.0557264397191758e-05);
    odd = mul_add(odd, square, (T)-5.795559844434213e-05);
    odd = mul_add(odd, square, (T)0.00021956552278519137);
    odd = mul_add(odd, square, (T)-0.0006068738003372272);
    odd = mul_add(odd, square, (T)0.0012606752774307285);
    odd = mul_add(odd, square, (T)-0.001996862394059);
    odd = mul_add(odd, square, (T)0.0024214453774317624);
    odd = mul_add(odd, square, (T)-0.0022409626271242024);
    odd = mul_add(odd, square, (T)0.0015736144099258768);
    odd = mul_add(odd, square, (T)-0.0008371117717141641);
    odd = mul_add(odd, square, (T)0.0003391523140973469);
    odd = mul_add(odd, square, (T)-0.00010346730474818142);
    odd = mul_add(odd, square, (T)2.303563257219775e-05);
    odd = mul_add(odd, square, (T)-3.4597417745035126e-06);
    odd = mul_add(odd, square, (T)2.1885481220034215e-07);
    odd = mul_add(odd, square, (T)1.5201842907495606e-07);
    odd = mul_add(odd, square, (T)2.7765914261156944e-06);
    odd = mul_add(odd, square, (T)-9.465339478950212e-07);
    odd = mul_add(odd, square, (T)-0.0001975388528454337);
    odd = mul_add(odd, square, (T)-0.0007959582634652877);
    odd = mul_add(odd, square, (T)0.005028921748533118);
    odd = mul_add(odd, square, (T)0.021610190446188244);
#endif
    return mul_add(odd, t, even);
}

// (gamma(x) - 1) / ((x - 1) (x - 2)), for x from 1 to 2.
static T fit_gamma(T x)
{
    T t = (x - (T)REAL(1.5)) * (T)REAL(2.0), square = t * t;
#if BITS == 32
    T even = (T)7.995201e-06f;
    even = mul_add(even, square, (T)4.7801732e-05f);
    even = mul_add(even, square, (T)0.00045588994f);
    even = mul_add(even, square, (T)0.0041171387f);
    even = mul_add(even, square, (T)0.040278878f);
    even = mul_add(even, square, (T)0.4550923f);
    T odd = (T)-2.328296e-05f;
    odd = mul_add(odd, square, (T)-0.00014462875f);
    odd = mul_add(odd, square, (T)-0.0013420966f);
    odd = mul_add(odd, square, (T)-0.011028831f);
    odd = mul_add(odd, square, (T)-0.06467682f);
#else
    T even = (T)2.1329664766848743e-11;
    even = mul_add(even, square, (T)6.383145168529356e-11);
    even = mul_add(even, square, (T)9.112777906161959e-10);
    even = mul_add(even, square, (T)7.692590288790665e-09);
    even = mul_add(even, square, (T)6.971350743532545e-08);
    even = mul_add(even, square, (T)6.269396876140084e-07);
    even = mul_add(even, square, (T)5.638328255771183e-06);
    even = mul_add(even, square, (T)5.06481493666477e-05);
    even = mul_add(even, square, (T)0.0004543607510110883);
    even = mul_add(even, square, (T)0.0041175047395074415);
    even = mul_add(even, square, (T)0.04027884450066686);
    even = mul_add(even, square, (T)0.45509229818896796);
    T odd = (T)-6.215912573655031e-11;
    odd = mul_add(odd, square, (T)-2.0155688460963135e-10);
    odd = mul_add(odd, square, (T)-2.709896656469587e-09);
    odd = mul_add(odd, square, (T)-2.310897702122607e-08);
    odd = mul_add(odd, square, (T)-2.090919773329357e-07);
    odd = mul_add(odd, square, (T)-1.8802831669690188e-06);
    odd = mul_add(odd, square, (T)-1.6900261891687818e-05);
    odd = mul_add(odd, square, (T)-0.00015145059076656142);
    odd = mul_add(odd, square, (T)-0.0013390110779900343);
    odd = mul_add(odd, square, (T)-0.011029392615380518);
    odd = mul_add(odd, square, (T)-0.06467679489777006);
#endif
    return mul_add(odd, t, even);
}

// gammaln(x) / ((x - 1) (x - 2)), for x from 1 to 3.
static T fit_gammaln(T x)
{
    T t = (x - (T)REAL(2.0)) * (T)REAL(1.0), square = t * t;
#if BITS == 32
    T even = (T)1.930875e-05f;
    even = mul_add(even, square, (T)2.0249377e-05f);
    even = mul_add(even, square, (T)0.00019579947f);
    even = mul_add(even, square, (T)0.0009105063f);
    even = mul_add(even, square, (T)0.0049994807f);
    even = mul_add(even, square, (T)0.03296495f);
    even = mul_add(even, square, (T)0.42278433f);
    T odd = (T)-3.8734208e-05f;
    odd = mul_add(odd, square, (T)-5.2419444e-05f);
    odd = mul_add(odd, square, (T)-0.00042557137f);
    odd = mul_add(odd, square, (T)-0.0021020616f);
    odd = mul_add(odd, square, (T)-0.012384975f);
    odd = mul_add(odd, square, (T)-0.10031727f);
#else
    T even = (T)1.5818126337371086e-09;
    even = mul_add(even, square, (T)-4.358862409072515e-09);
    even = mul_add(even, square, (T)1.6327287432845006e-08);
    even = mul_add(even, square, (T)5.68873795385758e-09);
    even = mul_add(even, square, (T)1.0444285443279689e-07);
    even = mul_add(even, square, (T)3.95720794275161e-07);
    even = mul_add(even, square, (T)1.8114769634727658e-06);
    even = mul_add(even, square, (T)8.221205092155423e-06);
    even = mul_add(even, square, (T)3.81690832831345e-05);
    even = mul_add(even, square, (T)0.00018255261441838105);
    even = mul_add(even, square, (T)0.0009153769241238952);
    even = mul_add(even, square, (T)0.004998641164623283);
    even = mul_add(even, square, (T)0.032965000621156974);
    even = mul_add(even, square, (T)0.42278433509846713);
    T odd = (T)-8.190037783551156e-10;
    odd = mul_add(odd, square, (T)2.4694237633377504e-09);
    odd = mul_add(odd, square, (T)-8.952022836709702e-09);
    odd = mul_add(odd, square, (T)-7.860744687083056e-10);
    odd = mul_add(odd, square, (T)-5.2038665332275675e-08);
    odd = mul_add(odd, square, (T)-1.861315818147291e-07);
    odd = mul_add(odd, square, (T)-8.554816957122729e-07);
    odd = mul_add(odd, square, (T)-3.846514242663473e-06);
    odd = mul_add(odd, square, (T)-1.76618554743359e-05);
    odd = mul_add(odd, square, (T)-8.30950999467849e-05);
    odd = mul_add(odd, square, (T)-0.0004057073999387517);
    odd = mul_add(odd, square, (T)-0.0021081308338291313);
    odd = mul_add(odd, square, (T)-0.012384192193374355);
    odd = mul_add(odd, square, (T)-0.1003173016743539);
#endif
    return mul_add(odd, t, even);
}

// gammaln(a) less Stirling's formula, with x = 1 / (a + 3), for x from 0 to 0.25.
static T fit_stirling(T x)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), square = t * t;
#if BITS == 32
    T even = (T)9.583575e-05f;
    even = mul_add(even, square, (T)-9.536914e-05f);
    even = mul_add(even, square, (T)0.00034674985f);
    even = mul_add(even, square, (T)0.00051713316f);
    even = mul_add(even, square, (T)0.0018319561f);
    even = mul_add(even, square, (T)0.005416971f);
    even = mul_add(even, square, (T)0.015772766f);
    even = mul_add(even, square, (T)0.01664469f);
    T odd = (T)6.0731312e-05f;
    odd = mul_add(odd, square, (T)-7.621304e-05f);
    odd = mul_add(odd, square, (T)0.00023014966f);
    odd = mul_add(odd, square, (T)0.00027100596f);
    odd = mul_add(odd, square, (T)0.0010612691f);
    odd = mul_add(odd, square, (T)0.0031383066f);
    odd = mul_add(odd, square, (T)0.009283537f);
    odd = mul_add(odd, square, (T)0.026561946f);
#else
    T even = (T)3.2798221636440216e-08;
    even = mul_add(even, square, (T)-1.842199919126427e-07);
    even = mul_add(even, square, (T)5.518243909683934e-07);
    even = mul_add(even, square, (T)-9.474732472958026e-07);
    even = mul_add(even, square, (T)1.282640604539471e-06);
    even = mul_add(even, square, (T)-8.061190209384354e-07);
    even = mul_add(even, square, (T)1.4247794068699328e-06);
    even = mul_add(even, square, (T)1.9184156317527876e-06);
    even = mul_add(even, square, (T)6.900548414922148e-06);
    even = mul_add(even, square, (T)2.0624290849410197e-05);
    even = mul_add(even, square, (T)6.318041581104514e-05);
    even = mul_add(even, square, (T)0.00019388910274605782);
    even = mul_add(even, square, (T)0.0005947819973423779);
    even = mul_add(even, square, (T)0.0018110727450869246);
    even = mul_add(even, square, (T)0.00541968889230571);
    even = mul_add(even, square, (T)0.015772631569290367);
    even = mul_add(even, square, (T)0.016644691189821193);
    T odd = (T)2.1270197213617005e-08;
    odd = mul_add(odd, square, (T)-1.2486644006580221e-07);
    odd = mul_add(odd, square, (T)3.8661910753079854e-07);
    odd = mul_add(odd, square, (T)-6.978892909714118e-07);
    odd = mul_add(odd, square, (T)9.665328761486069e-07);
    odd = mul_add(odd, square, (T)-7.046985348988808e-07);
    odd = mul_add(odd, square, (T)1.0084713879831472e-06);
    odd = mul_add(odd, square, (T)9.980901819773687e-07);
    odd = mul_add(odd, square, (T)4.009423255561261e-06);
    odd = mul_add(odd, square, (T)1.1799946925333589e-05);
    odd = mul_add(odd, square, (T)3.610791202937007e-05);
    odd = mul_add(odd, square, (T)0.00011064726174534027);
    odd = mul_add(odd, square, (T)0.0003397316204466918);
    odd = mul_add(odd, square, (T)0.0010394318606624174);
    odd = mul_add(odd, square, (T)0.0031419300652626315);
    odd = mul_add(odd, square, (T)0.009283269759452133);
    odd = mul_add(odd, square, (T)0.02656195201839923);
#endif
    return mul_add(odd, t, even);
}

// The slope of fit_stirling between x and y.
static T fit_stirling_slope(T x, T y)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), u = (y - (T)REAL(0.125)) * (T)REAL(8.0);
#if BITS == 32
    T p = (T)1.5631273e-05f, q = p;
    p = mul_add(p, t, (T)2.452885e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-3.178061e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-4.35163e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)7.348415e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00010622028f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)2.191731e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)6.0747287e-05f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00021325299f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00036059375f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0005893439f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0010343927f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0018119403f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0031425825f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.005419619f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.009283232f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.015772633f), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.026561953f), q = mul_add(q, u, p);
#else
    T p = (T)8.964780222488098e-09, q = p;
    p = mul_add(p, t, (T)1.3804047663462454e-08), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-5.717162973315386e-08), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-8.453618350299064e-08), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)1.8890086772128124e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)2.704508280026519e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-3.7328609101604427e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-5.115186556076987e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)5.461490582625324e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)7.272920510615424e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-4.889919924551079e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)-5.942515401713469e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)5.500642828629423e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)7.356138122168792e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)1.9863722243788892e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)4.826093421639072e-07), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)1.3917595680063136e-06), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)2.3487336901521742e-06), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)3.865582518358378e-06), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)6.754240275066357e-06), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)1.1839071605852773e-05), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)2.0660867884374144e-05), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)3.610013155313045e-05), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)6.317383772768206e-05), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00011064836116046108), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0001938899250064782), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0003397315147336994), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.000594781929573662), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0010394318671346414), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0018110727484753604), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.0031419300650361035), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00541968889221654), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.00928326975945586), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.015772631569291293), q = mul_add(q, u, p);
    p = mul_add(p, t, (T)0.026561952018399212), q = mul_add(q, u, p);
#endif
    return q * (T)8;
}

// x less the positive zero of psi.
static T past_psi_root(T x)
{
#if BITS == 32
    return (x - (T)1.4616321f) - (T)1.243815e-08f;
#else
    return (x - (T)1.4616321449683622) - (T)9.549995429965697e-17;
#endif
}

// psi(x) / past_psi_root(x), for x from 1 to 2.
static T fit_psi(T x)
{
    T t = (x - (T)REAL(1.5)) * (T)REAL(2.0), square = t * t;
#if BITS == 32
    T even = (T)1.0969605e-05f;
    even = mul_add(even, square, (T)6.6051434e-05f);
    even = mul_add(even, square, (T)0.0006389825f);
    even = mul_add(even, square, (T)0.005936294f);
    even = mul_add(even, square, (T)0.060135666f);
    even = mul_add(even, square, (T)0.9510559f);
    T odd = (T)-3.200739e-05f;
    odd = mul_add(odd, square, (T)-0.00020139798f);
    odd = mul_add(odd, square, (T)-0.0019392957f);
    odd = mul_add(odd, square, (T)-0.018549845f);
    odd = mul_add(odd, square, (T)-0.21181375f);
#else
    T even = (T)2.478695345606839e-10;
    even = mul_add(even, square, (T)8.657533672812613e-10);
    even = mul_add(even, square, (T)1.1039363482759935e-08);
    even = mul_add(even, square, (T)9.500659034300503e-08);
    even = mul_add(even, square, (T)8.59134317611421e-07);
    even = mul_add(even, square, (T)7.741156049273805e-06);
    even = mul_add(even, square, (T)6.995020506384849e-05);
    even = mul_add(even, square, (T)0.0006368880282849916);
    even = mul_add(even, square, (T)0.005936795278436479);
    even = mul_add(even, square, (T)0.060135621060193475);
    even = mul_add(even, square, (T)0.951055876031833);
    T odd = (T)-8.50550766013261e-11;
    odd = mul_add(odd, square, (T)-2.7580994814377e-10);
    odd = mul_add(odd, square, (T)-3.7083753242807277e-09);
    odd = mul_add(odd, square, (T)-3.162911147408454e-08);
    odd = mul_add(odd, square, (T)-2.863161166883193e-07);
    odd = mul_add(odd, square, (T)-2.578093954045772e-06);
    odd = mul_add(odd, square, (T)-2.3258242519113285e-05);
    odd = mul_add(odd, square, (T)-0.00021074841138175561);
    odd = mul_add(odd, square, (T)-0.0019350666648613071);
    odd = mul_add(odd, square, (T)-0.018550615381735008);
    odd = mul_add(odd, square, (T)-0.2118137106407303);
#endif
    return mul_add(odd, t, even);
}

// y (log(y) - psi(y)) with x = 1 / y, for x from 0 to 0.5.
static T fit_psi_tail(T x)
{
    T t = (x - (T)REAL(0.25)) * (T)REAL(4.0), square = t * t;
#if BITS == 32
    T even = (T)-5.41894e-07f;
    even = mul_add(even, square, (T)1.2993473e-05f);
    even = mul_add(even, square, (T)-0.00035637687f);
    even = mul_add(even, square, (T)0.5207068f);
    T odd = (T)8.947288e-07f;
    odd = mul_add(odd, square, (T)-9.857811e-05f);
    odd = mul_add(odd, square, (T)0.020460527f);
#else
    T even = (T)4.174826362970693e-12;
    even = mul_add(even, square, (T)-7.762900771222267e-12);
    even = mul_add(even, square, (T)-2.6045617279799617e-10);
    even = mul_add(even, square, (T)1.90529031564839e-09);
    even = mul_add(even, square, (T)1.3267919608478505e-08);
    even = mul_add(even, square, (T)-5.728806093620683e-07);
    even = mul_add(even, square, (T)1.3013672226579672e-05);
    even = mul_add(even, square, (T)-0.00035638099166530066);
    even = mul_add(even, square, (T)0.5207067707523606);
    T odd = (T)-1.1475657775936267e-11;
    odd = mul_add(odd, square, (T)9.785409469530495e-11);
    odd = mul_add(odd, square, (T)1.5492582708775402e-10);
    odd = mul_add(odd, square, (T)-9.232380631637356e-09);
    odd = mul_add(odd, square, (T)8.014302507016107e-08);
    odd = mul_add(odd, square, (T)7.746123168079737e-07);
    odd = mul_add(odd, square, (T)-9.852134427206207e-05);
    odd = mul_add(odd, square, (T)0.020460521041484724);
#endif
    return mul_add(odd, t, even);
}

// i0(y) with x = y^2, for x from 0 to 64.
static T fit_i0(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(0.015625), square = t * t;
#if BITS == 32
    T even = (T)0.17096563f;
    even = mul_add(even, square, (T)2.9692776f);
    even = mul_add(even, square, (T)32.517437f);
    even = mul_add(even, square, (T)113.78943f);
    even = mul_add(even, square, (T)64.00009f);
    even = mul_add(even, square, (T)1.0f);
    T odd = (T)0.29052037f;
    odd = mul_add(odd, square, (T)10.286054f);
    odd = mul_add(odd, square, (T)72.76404f);
    odd = mul_add(odd, square, (T)113.776306f);
    odd = mul_add(odd, square, (T)15.999997f);
#else
    T even = (T)6.725742072411059e-08;
    even = mul_add(even, square, (T)9.734997549064576e-06);
    even = mul_add(even, square, (T)0.0012272420944860261);
    even = mul_add(even, square, (T)0.083497792831347);
    even = mul_add(even, square, (T)2.641914877279706);
    even = mul_add(even, square, (T)32.36345679181142);
    even = mul_add(even, square, (T)113.77777777779527);
    even = mul_add(even, square, (T)64.00000000000003);
    even = mul_add(even, square, (T)1.0);
    T odd = (T)5.695329606162454e-07;
    odd = mul_add(odd, square, (T)0.00011573616439279102);
    odd = mul_add(odd, square, (T)0.011040613612716828);
    odd = mul_add(odd, square, (T)0.5218596123987362);
    odd = mul_add(odd, square, (T)10.567659350685679);
    odd = mul_add(odd, square, (T)72.81777777756619);
    odd = mul_add(odd, square, (T)113.7777777777769);
    odd = mul_add(odd, square, (T)16.0);
#endif
    return mul_add(odd, t, even);
}

// sqrt(y) i0e(y) with x = 1 / y, for x from 0 to 0.125.
static T fit_i0_tail(T x)
{
    T t = (x - (T)REAL(0.0625)) * (T)REAL(16.0), square = t * t;
#if BITS == 32
    T even = (T)1.6391349e-06f;
    even = mul_add(even, square, (T)0.00013615603f);
    even = mul_add(even, square, (T)0.4021765f);
    T odd = (T)3.6266704e-07f;
    odd = mul_add(odd, square, (T)1.1112148e-05f);
    odd = mul_add(odd, square, (T)0.0033605557f);
#else
    T even = (T)9.36508689281819e-11;
    even = mul_add(even, square, (T)-6.633287112547084e-10);
    even = mul_add(even, square, (T)2.1968921378829006e-09);
    even = mul_add(even, square, (T)-4.575553424534973e-09);
    even = mul_add(even, square, (T)6.560138746917057e-09);
    even = mul_add(even, square, (T)-5.0381064879032845e-09);
    even = mul_add(even, square, (T)-6.8493381882867694e-09);
    even = mul_add(even, square, (T)2.1566251453104354e-08);
    even = mul_add(even, square, (T)8.872034383314144e-08);
    even = mul_add(even, square, (T)1.4838476651250266e-06);
    even = mul_add(even, square, (T)0.00013621607438984735);
    even = mul_add(even, square, (T)0.4021765094450081);
    T odd = (T)-2.0260604287413626e-11;
    odd = mul_add(odd, square, (T)1.5279202694981569e-10);
    odd = mul_add(odd, square, (T)-5.715843864202709e-10);
    odd = mul_add(odd, square, (T)1.5200816953924232e-09);
    odd = mul_add(odd, square, (T)-3.505966530879332e-09);
    odd = mul_add(odd, square, (T)7.552583062123384e-09);
    odd = mul_add(odd, square, (T)-1.340891754008974e-08);
    odd = mul_add(odd, square, (T)7.554691881248808e-09);
    odd = mul_add(odd, square, (T)3.932584334552952e-08);
    odd = mul_add(odd, square, (T)2.9735985885673923e-07);
    odd = mul_add(odd, square, (T)1.1143033790932038e-05);
    odd = mul_add(odd, square, (T)0.0033605519836678614);
#endif
    return mul_add(odd, t, even);
}

// i1(y) / y with x = y^2, for x from 0 to 64.
static T fit_i1(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(0.015625), square = t * t;
#if BITS == 32
    T even = (T)0.0073365117f;
    even = mul_add(even, square, (T)0.15987986f);
    even = mul_add(even, square, (T)2.3178182f);
    even = mul_add(even, square, (T)11.378242f);
    even = mul_add(even, square, (T)10.666671f);
    even = mul_add(even, square, (T)0.5f);
    T odd = (T)0.01679708f;
    odd = mul_add(odd, square, (T)0.64922833f);
    odd = mul_add(odd, square, (T)6.0660067f);
    odd = mul_add(odd, square, (T)14.222164f);
    odd = mul_add(odd, square, (T)4.0f);
#else
    T even = (T)2.670429081612229e-07;
    even = mul_add(even, square, (T)4.702014543750919e-05);
    even = mul_add(even, square, (T)0.003795216489082557);
    even = mul_add(even, square, (T)0.1467730188272614);
    even = mul_add(even, square, (T)2.3116754833250175);
    even = mul_add(even, square, (T)11.377777777755087);
    even = mul_add(even, square, (T)10.666666666666629);
    even = mul_add(even, square, (T)0.5);
    T odd = (T)3.3634868403857223e-08;
    odd = mul_add(odd, square, (T)4.2583740607253695e-06);
    odd = mul_add(odd, square, (T)0.00046021131154359005);
    odd = mul_add(odd, square, (T)0.026093055523606808);
    odd = mul_add(odd, square, (T)0.660478718111503);
    odd = mul_add(odd, square, (T)6.068148148389495);
    odd = mul_add(odd, square, (T)14.222222222223511);
    odd = mul_add(odd, square, (T)4.000000000000001);
#endif
    return mul_add(odd, t, even);
}

// sqrt(y) i1e(y) with x = 1 / y, for x from 0 to 0.125.
static T fit_i1_tail(T x)
{
    T t = (x - (T)REAL(0.0625)) * (T)REAL(16.0), square = t * t;
#if BITS == 32
    T even = (T)-2.009789e-06f;
    even = mul_add(even, square, (T)-0.00021916808f);
    even = mul_add(even, square, (T)0.38939846f);
    T odd = (T)-4.2103503e-07f;
    odd = mul_add(odd, square, (T)-1.5003965e-05f);
    odd = mul_add(odd, square, (T)-0.009749581f);
#else
    T even = (T)-9.752397204138195e-11;
    even = mul_add(even, square, (T)6.917089294193807e-10);
    even = mul_add(even, square, (T)-2.297004161885201e-09);
    even = mul_add(even, square, (T)4.810597405089944e-09);
    even = mul_add(even, square, (T)-6.983839624895866e-09);
    even = mul_add(even, square, (T)5.59337010179061e-09);
    even = mul_add(even, square, (T)6.8401389977069586e-09);
    even = mul_add(even, square, (T)-2.339250374801858e-08);
    even = mul_add(even, square, (T)-1.000109565963654e-07);
    even = mul_add(even, square, (T)-1.8349102358955385e-06);
    even = mul_add(even, square, (T)-0.0002192357638317243);
    even = mul_add(even, square, (T)0.38939845902587233);
    T odd = (T)1.8515118828852956e-11;
    odd = mul_add(odd, square, (T)-1.4011625179770627e-10);
    odd = mul_add(odd, square, (T)5.295625441161261e-10);
    odd = mul_add(odd, square, (T)-1.4387250533041013e-09);
    odd = mul_add(odd, square, (T)3.4262341490077958e-09);
    odd = mul_add(odd, square, (T)-7.64239413436356e-09);
    odd = mul_add(odd, square, (T)1.4034238782067183e-08);
    odd = mul_add(odd, square, (T)-8.427766093735185e-09);
    odd = mul_add(odd, square, (T)-4.312917729178349e-08);
    odd = mul_add(odd, square, (T)-3.483855761044295e-07);
    odd = mul_add(odd, square, (T)-1.5038547200567216e-05);
    odd = mul_add(odd, square, (T)-0.009749577193235737);
#endif
    return mul_add(odd, t, even);
}

// (j0(y) - 1) / x with x = y^2, for x from 0 to 16.
static T fit_j0(T x)
{
    T t = (x - (T)REAL(8.0)) * (T)REAL(0.125), square = t * t;
#if BITS == 32
    T even = (T)-5.0573095e-07f;
    even = mul_add(even, square, (T)-0.0002094089f);
    even = mul_add(even, square, (T)-0.018882506f);
    even = mul_add(even, square, (T)-0.14956851f);
    T odd = (T)1.2068378e-05f;
    odd = mul_add(odd, square, (T)0.0025034829f);
    odd = mul_add(odd, square, (T)0.078823514f);
#else
    T even = (T)-1.3785880434335394e-13;
    even = mul_add(even, square, (T)-4.0541068955425235e-10);
    even = mul_add(even, square, (T)-5.049197589323219e-07);
    even = mul_add(even, square, (T)-0.00020940940433266243);
    even = mul_add(even, square, (T)-0.018882504919796563);
    even = mul_add(even, square, (T)-0.14956851190880852);
    T odd = (T)8.236150152540064e-12;
    odd = mul_add(odd, square, (T)1.6127006231354617e-08);
    odd = mul_add(odd, square, (T)1.2040137249003829e-05);
    odd = mul_add(odd, square, (T)0.002503496980590462);
    odd = mul_add(odd, square, (T)0.07882351518867292);
#endif
    return mul_add(odd, t, even);
}

// j1(y) / y with x = y^2, for x from 0 to 16.
static T fit_j1(T x)
{
    T t = (x - (T)REAL(8.0)) * (T)REAL(0.125), square = t * t;
#if BITS == 32
    T even = (T)6.8574054e-06f;
    even = mul_add(even, square, (T)0.0019736837f);
    even = mul_add(even, square, (T)0.09827405f);
    even = mul_add(even, square, (T)0.14149f);
    T odd = (T)-2.5190997e-07f;
    odd = mul_add(odd, square, (T)-0.00013842234f);
    odd = mul_add(odd, square, (T)-0.0183527f);
    odd = mul_add(odd, square, (T)-0.23976403f);
#else
    T even = (T)2.9905877047589106e-12;
    even = mul_add(even, square, (T)7.1492368977101096e-09);
    even = mul_add(even, square, (T)6.843098463778058e-06);
    even = mul_add(even, square, (T)0.0019736926708597224);
    even = mul_add(even, square, (T)0.09827404763523412);
    even = mul_add(even, square, (T)0.14148999344027124);
    T odd = (T)-4.5901146303500886e-14;
    odd = mul_add(odd, square, (T)-1.6186075180699704e-10);
    odd = mul_add(odd, square, (T)-2.5154561259096733e-07);
    odd = mul_add(odd, square, (T)-0.00013842260985339657);
    odd = mul_add(odd, square, (T)-0.01835270061006565);
    odd = mul_add(odd, square, (T)-0.23976404107550536);
#endif
    return mul_add(odd, t, even);
}

// y0(y) less its singular terms, with x = y^2, for x from 0 to 16.
static T fit_y0(T x)
{
    T t = (x - (T)REAL(8.0)) * (T)REAL(0.125), square = t * t;
#if BITS == 32
    T even = (T)-2.2516839e-07f;
    even = mul_add(even, square, (T)-0.00014821392f);
    even = mul_add(even, square, (T)-0.024660116f);
    even = mul_add(even, square, (T)-0.4036971f);
    even = mul_add(even, square, (T)0.55838394f);
    T odd = (T)6.6754837e-06f;
    odd = mul_add(odd, square, (T)0.002351695f);
    odd = mul_add(odd, square, (T)0.1503965f);
    odd = mul_add(odd, square, (T)0.050927687f);
#else
    T even = (T)-3.123848051751221e-14;
    even = mul_add(even, square, (T)-1.248063543701552e-10);
    even = mul_add(even, square, (T)-2.2485625169479852e-07);
    even = mul_add(even, square, (T)-0.00014821419991201506);
    even = mul_add(even, square, (T)-0.024660115465906546);
    even = mul_add(even, square, (T)-0.40369710826422894);
    even = mul_add(even, square, (T)0.5583839189939036);
    T odd = (T)2.161122833195709e-12;
    odd = mul_add(odd, square, (T)5.915436276253702e-09);
    odd = mul_add(odd, square, (T)6.6621664715610166e-06);
    odd = mul_add(odd, square, (T)0.0023517049617821045);
    odd = mul_add(odd, square, (T)0.1503964899400079);
    odd = mul_add(odd, square, (T)0.050927688205595026);
#endif
    return mul_add(odd, t, even);
}

// The real part of order 0's envelope with x = 1 / y, for x from 0 to 0.25.
static T fit_wave0_real(T x)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), square = t * t;
#if BITS == 32
    T even = (T)4.0892334e-07f;
    even = mul_add(even, square, (T)8.894346e-06f);
    even = mul_add(even, square, (T)-0.00095993374f);
    even = mul_add(even, square, (T)0.9989269f);
    T odd = (T)-3.959116e-06f;
    odd = mul_add(odd, square, (T)7.881294e-05f);
    odd = mul_add(odd, square, (T)-0.0020986344f);
#else
    T even = (T)7.75141610631514e-12;
    even = mul_add(even, square, (T)-8.192637510994249e-11);
    even = mul_add(even, square, (T)1.0678060249550545e-10);
    even = mul_add(even, square, (T)1.4197810934415972e-09);
    even = mul_add(even, square, (T)-1.5209853106247388e-09);
    even = mul_add(even, square, (T)-8.21870998109362e-08);
    even = mul_add(even, square, (T)5.725916220754783e-07);
    even = mul_add(even, square, (T)8.792714248132018e-06);
    even = mul_add(even, square, (T)-0.0009599135211837991);
    even = mul_add(even, square, (T)0.9989268523363297);
    T odd = (T)-7.088861922171771e-12;
    odd = mul_add(odd, square, (T)3.873584631095848e-11);
    odd = mul_add(odd, square, (T)3.083612136541977e-11);
    odd = mul_add(odd, square, (T)-4.835386814375712e-10);
    odd = mul_add(odd, square, (T)-2.2648995035385394e-09);
    odd = mul_add(odd, square, (T)2.368123357420243e-08);
    odd = mul_add(odd, square, (T)1.0064894614012314e-07);
    odd = mul_add(odd, square, (T)-4.181530258963467e-06);
    odd = mul_add(odd, square, (T)7.893122923284117e-05);
    odd = mul_add(odd, square, (T)-0.002098649477880752);
#endif
    return mul_add(odd, t, even);
}

// The imag part of order 0's envelope with x = 1 / y, for x from 0 to 0.25.
static T fit_wave0_imag(T x)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), square = t * t;
#if BITS == 32
    T even = (T)8.658692e-07f;
    even = mul_add(even, square, (T)-1.8205494e-05f);
    even = mul_add(even, square, (T)0.0003727411f);
    even = mul_add(even, square, (T)-0.015488193f);
    T odd = (T)-2.4566006e-07f;
    odd = mul_add(odd, square, (T)9.339333e-05f);
    odd = mul_add(odd, square, (T)-0.015225937f);
#else
    T even = (T)-1.1810198555663876e-11;
    even = mul_add(even, square, (T)2.004484513788559e-11);
    even = mul_add(even, square, (T)2.55072824500998e-10);
    even = mul_add(even, square, (T)-2.251762937156865e-10);
    even = mul_add(even, square, (T)-9.880934095758228e-09);
    even = mul_add(even, square, (T)2.4631758485200593e-08);
    even = mul_add(even, square, (T)8.441404964360899e-07);
    even = mul_add(even, square, (T)-1.819755954470476e-05);
    even = mul_add(even, square, (T)0.00037274006622894495);
    even = mul_add(even, square, (T)-0.015488193571220896);
    T odd = (T)2.7629531925473073e-11;
    odd = mul_add(odd, square, (T)-1.390444733588211e-10);
    odd = mul_add(odd, square, (T)-3.021534157347905e-10);
    odd = mul_add(odd, square, (T)2.957971854212982e-09);
    odd = mul_add(odd, square, (T)1.556179276349394e-08);
    odd = mul_add(odd, square, (T)-2.6297777131030407e-07);
    odd = mul_add(odd, square, (T)1.730791706816676e-07);
    odd = mul_add(odd, square, (T)9.319135019146422e-05);
    odd = mul_add(odd, square, (T)-0.015225911692871751);
#endif
    return mul_add(odd, t, even);
}

// k0(y) less its singular terms, with x = y^2, for x from 0 to 1.
static T fit_k0(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(1.0), square = t * t;
#if BITS == 32
    T even = (T)1.5326517e-05f;
    even = mul_add(even, square, (T)0.02524906f);
    even = mul_add(even, square, (T)0.11593152f);
    T odd = (T)0.0008456733f;
    odd = mul_add(odd, square, (T)0.27898285f);
#else
    T even = (T)1.2082515018588557e-09;
    even = mul_add(even, square, (T)1.4914719229841492e-05);
    even = mul_add(even, square, (T)0.025248929932160484);
    even = mul_add(even, square, (T)0.11593151565841245);
    T odd = (T)6.615908952913051e-12;
    odd = mul_add(odd, square, (T)1.6271070902863364e-07);
    odd = mul_add(odd, square, (T)0.0008460350907259022);
    odd = mul_add(odd, square, (T)0.2789828789146032);
#endif
    return mul_add(odd, t, even);
}

// sqrt(y) k0e(y) with x = 1 / sqrt(y), for x from 0 to 1.
static T fit_k0_tail(T x)
{
    T t = (x - (T)REAL(0.5)) * (T)REAL(2.0), square = t * t;
#if BITS == 32
    T even = (T)-9.390758e-06f;
    even = mul_add(even, square, (T)-8.442269e-06f);
    even = mul_add(even, square, (T)0.00038333028f);
    even = mul_add(even, square, (T)-0.0011324257f);
    even = mul_add(even, square, (T)-0.018939802f);
    even = mul_add(even, square, (T)1.2185954f);
    T odd = (T)2.8282551e-05f;
    odd = mul_add(odd, square, (T)-0.0001203675f);
    odd = mul_add(odd, square, (T)-0.00048395197f);
    odd = mul_add(odd, square, (T)0.008293436f);
    odd = mul_add(odd, square, (T)-0.062142927f);
#else
    T even = (T)-4.000957543818037e-09;
    even = mul_add(even, square, (T)2.5635068997831245e-08);
    even = mul_add(even, square, (T)-4.269199774009818e-08);
    even = mul_add(even, square, (T)-4.90847497250731e-08);
    even = mul_add(even, square, (T)1.7739193211503607e-08);
    even = mul_add(even, square, (T)9.569224485172127e-07);
    even = mul_add(even, square, (T)2.219262725585721e-07);
    even = mul_add(even, square, (T)-1.4803603602551935e-05);
    even = mul_add(even, square, (T)-8.014610099594263e-07);
    even = mul_add(even, square, (T)0.00037901136234678946);
    even = mul_add(even, square, (T)-0.001131368111416504);
    even = mul_add(even, square, (T)-0.01893989458378894);
    even = mul_add(even, square, (T)1.2185953385133905);
    T odd = (T)2.067366571505022e-09;
    odd = mul_add(odd, square, (T)-9.045729487039217e-09);
    odd = mul_add(odd, square, (T)-1.117669734592461e-09);
    odd = mul_add(odd, square, (T)4.6377558186702656e-08);
    odd = mul_add(odd, square, (T)7.399265565870694e-08);
    odd = mul_add(odd, square, (T)-3.7416847919262324e-07);
    odd = mul_add(odd, square, (T)-1.3336090134608096e-06);
    odd = mul_add(odd, square, (T)4.682818682693492e-06);
    odd = mul_add(odd, square, (T)2.346774956773146e-05);
    odd = mul_add(odd, square, (T)-0.00011837158486810692);
    odd = mul_add(odd, square, (T)-0.0004842033716130991);
    odd = mul_add(odd, square, (T)0.008293414787018926);
    odd = mul_add(odd, square, (T)-0.062142923649779296);
#endif
    return mul_add(odd, t, even);
}

// y1(y) less its singular terms, over y, with x = y^2, for x from 0 to 16.
static T fit_y1(T x)
{
    T t = (x - (T)REAL(8.0)) * (T)REAL(0.125), square = t * t;
#if BITS == 32
    T even = (T)-1.1363469e-05f;
    even = mul_add(even, square, (T)-0.0028063008f);
    even = mul_add(even, square, (T)-0.1007764f);
    even = mul_add(even, square, (T)0.08248635f);
    T odd = (T)4.401363e-07f;
    odd = mul_add(odd, square, (T)0.0002146558f);
    odd = mul_add(odd, square, (T)0.02306634f);
    odd = mul_add(odd, square, (T)0.15166795f);
#else
    T even = (T)-5.855635315564015e-12;
    even = mul_add(even, square, (T)-1.3051638460550358e-08);
    even = mul_add(even, square, (T)-1.1337349423780929e-05);
    even = mul_add(even, square, (T)-0.00280631703490957);
    even = mul_add(even, square, (T)-0.10077639147123532);
    even = mul_add(even, square, (T)0.0824863499533448);
    T odd = (T)9.24867661598275e-14;
    odd = mul_add(odd, square, (T)3.067759696296138e-10);
    odd = mul_add(odd, square, (T)4.3944572897299977e-07);
    odd = mul_add(odd, square, (T)0.00021465631043476673);
    odd = mul_add(odd, square, (T)0.023066339787999855);
    odd = mul_add(odd, square, (T)0.15166794583548893);
#endif
    return mul_add(odd, t, even);
}

// The real part of order 1's envelope with x = 1 / y, for x from 0 to 0.25.
static T fit_wave1_real(T x)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), square = t * t;
#if BITS == 32
    T even = (T)-4.4524666e-07f;
    even = mul_add(even, square, (T)-1.286953e-05f);
    even = mul_add(even, square, (T)0.0016503553f);
    even = mul_add(even, square, (T)1.0017982f);
    T odd = (T)4.910589e-06f;
    odd = mul_add(odd, square, (T)-0.00010401966f);
    odd = mul_add(odd, square, (T)0.0035342558f);
#else
    T even = (T)-8.720165479342192e-12;
    even = mul_add(even, square, (T)8.921832102325266e-11);
    even = mul_add(even, square, (T)-1.0474884085683213e-10);
    even = mul_add(even, square, (T)-1.5826388127028676e-09);
    even = mul_add(even, square, (T)1.2144214355328484e-09);
    even = mul_add(even, square, (T)9.605651743550501e-08);
    even = mul_add(even, square, (T)-6.352664067340173e-07);
    even = mul_add(even, square, (T)-1.2751768739260523e-05);
    even = mul_add(even, square, (T)0.0016503318776478187);
    even = mul_add(even, square, (T)1.00179810339614);
    T odd = (T)7.669094430948425e-12;
    odd = mul_add(odd, square, (T)-4.1020866632313326e-11);
    odd = mul_add(odd, square, (T)-3.8872053800710374e-11);
    odd = mul_add(odd, square, (T)5.173943952741254e-10);
    odd = mul_add(odd, square, (T)2.6685785256295385e-09);
    odd = mul_add(odd, square, (T)-2.610743615564794e-08);
    odd = mul_add(odd, square, (T)-1.3320321689349042e-07);
    odd = mul_add(odd, square, (T)5.194325545784517e-06);
    odd = mul_add(odd, square, (T)-0.00010416923373650079);
    odd = mul_add(odd, square, (T)0.0035342750077858994);
#endif
    return mul_add(odd, t, even);
}

// The imag part of order 1's envelope with x = 1 / y, for x from 0 to 0.25.
static T fit_wave1_imag(T x)
{
    T t = (x - (T)REAL(0.125)) * (T)REAL(8.0), square = t * t;
#if BITS == 32
    T even = (T)-1.0646926e-06f;
    even = mul_add(even, square, (T)2.3067809e-05f);
    even = mul_add(even, square, (T)-0.00053110905f);
    even = mul_add(even, square, (T)0.046682402f);
    T odd = (T)5.400536e-07f;
    odd = mul_add(odd, square, (T)-0.00013848484f);
    odd = mul_add(odd, square, (T)0.046311237f);
#else
    T even = (T)1.2488515106653018e-11;
    even = mul_add(even, square, (T)-1.8708451610522707e-11);
    even = mul_add(even, square, (T)-2.8294059606323327e-10);
    even = mul_add(even, square, (T)1.8209343163171299e-10);
    even = mul_add(even, square, (T)1.1190256657699537e-08);
    even = mul_add(even, square, (T)-2.3870600598089948e-08);
    even = mul_add(even, square, (T)-1.047920427415241e-06);
    even = mul_add(even, square, (T)2.3063655789321958e-05);
    even = mul_add(even, square, (T)-0.0005311088555787574);
    even = mul_add(even, square, (T)0.04668240351506462);
    T odd = (T)-3.004220218607638e-11;
    odd = mul_add(odd, square, (T)1.471507833414227e-10);
    odd = mul_add(odd, square, (T)3.575534326785218e-10);
    odd = mul_add(odd, square, (T)-3.1904622450863582e-09);
    odd = mul_add(odd, square, (T)-1.8932961483202454e-08);
    odd = mul_add(odd, square, (T)3.0249907667621006e-07);
    odd = mul_add(odd, square, (T)6.0165366784169e-08);
    odd = mul_add(odd, square, (T)-0.00013825364425952582);
    odd = mul_add(odd, square, (T)0.04631121023601451);
#endif
    return mul_add(odd, t, even);
}

// k1(y) less its singular terms, over y, with x = y^2, for x from 0 to 1.
static T fit_k1(T x)
{
    T t = (x - (T)REAL(0.0)) * (T)REAL(1.0), square = t * t;
#if BITS == 32
    T even = (T)-1.5947326e-06f;
    even = mul_add(even, square, (T)-0.0046421937f);
    even = mul_add(even, square, (T)-0.30796576f);
    T odd = (T)-0.000112504946f;
    odd = mul_add(odd, square, (T)-0.08537072f);
#else
    T even = (T)-8.870907879576015e-11;
    even = mul_add(even, square, (T)-1.5592887662765348e-06);
    even = mul_add(even, square, (T)-0.004642182766471435);
    even = mul_add(even, square, (T)-0.3079657578292062);
    T odd = (T)-4.2224775426542893e-13;
    odd = mul_add(odd, square, (T)-1.4030172072842624e-08);
    odd = mul_add(odd, square, (T)-0.00011253607036730578);
    odd = mul_add(odd, square, (T)-0.08537071972865079);
#endif
    return mul_add(odd, t, even);
}

// sqrt(y) k1e(y) with x = 1 / sqrt(y), for x from 0 to 1.
static T fit_k1_tail(T x)
{
    T t = (x - (T)REAL(0.5)) * (T)REAL(2.0), square = t * t;
#if BITS == 32
    T even = (T)1.0727539e-05f;
    even = mul_add(even, square, (T)2.4805813e-05f);
    even = mul_add(even, square, (T)-0.0005662264f);
    even = mul_add(even, square, (T)0.001029919f);
    even = mul_add(even, square, (T)0.081082694f);
    even = mul_add(even, square, (T)1.3631519f);
    T odd = (T)-3.7446072e-05f;
    odd = mul_add(odd, square, (T)0.00013979702f);
    odd = mul_add(odd, square, (T)0.0009991647f);
    odd = mul_add(odd, square, (T)-0.016381333f);
    odd = mul_add(odd, square, (T)0.20669949f);
#else
    T even = (T)4.524091136861732e-09;
    even = mul_add(even, square, (T)-2.8269421166375563e-08);
    even = mul_add(even, square, (T)4.360709360055663e-08);
    even = mul_add(even, square, (T)6.22063726895567e-08);
    even = mul_add(even, square, (T)6.583971320607422e-09);
    even = mul_add(even, square, (T)-1.1333283358640371e-06);
    even = mul_add(even, square, (T)-7.684115072734286e-07);
    even = mul_add(even, square, (T)1.8436558260812684e-05);
    even = mul_add(even, square, (T)1.4412308916418247e-05);
    even = mul_add(even, square, (T)-0.0005604490599031848);
    even = mul_add(even, square, (T)0.0010285164649303468);
    even = mul_add(even, square, (T)0.08108281823356843);
    even = mul_add(even, square, (T)1.363151890371342);
    T odd = (T)-2.2183504931099375e-09;
    odd = mul_add(odd, square, (T)9.157981241315457e-09);
    odd = mul_add(odd, square, (T)4.531327572189503e-09);
    odd = mul_add(odd, square, (T)-5.32306601372257e-08);
    odd = mul_add(odd, square, (T)-9.725672571632738e-08);
    odd = mul_add(odd, square, (T)3.992704552205711e-07);
    odd = mul_add(odd, square, (T)1.7619661896420388e-06);
    odd = mul_add(odd, square, (T)-4.963699416455194e-06);
    odd = mul_add(odd, square, (T)-3.387585658310464e-05);
    odd = mul_add(odd, square, (T)0.0001396809788979801);
    odd = mul_add(odd, square, (T)0.000998461604120188);
    odd = mul_add(odd, square, (T)-0.016381126281087715);
    odd = mul_add(odd, square, (T)0.20669947550773077);
#endif
    return mul_add(odd, t, even);
}

// (5 + z)^2 erfcx(z) - (5 + z) / sqrt(pi) for Re z >= 0, where u = (5 - z) / (5 + z).
static COMPLEX fit_complex_erfcx(COMPLEX u)
{
#if BITS == 32
    COMPLEX p = c_make((T)-1.9476803e-07f, (T)0);
    p = c_multiply(p, u), p.re += (T)-3.7317068e-07f;
    p = c_multiply(p, u), p.re += (T)8.48217e-07f;
    p = c_multiply(p, u), p.re += (T)5.2028745e-06f;
    p = c_multiply(p, u), p.re += (T)6.049874e-06f;
    p = c_multiply(p, u), p.re += (T)-3.0641982e-05f;
    p = c_multiply(p, u), p.re += (T)-0.00015991695f;
    p = c_multiply(p, u), p.re += (T)-0.00028186277f;
    p = c_multiply(p, u), p.re += (T)0.0005301066f;
    p = c_multiply(p, u), p.re += (T)0.005675991f;
    p = c_multiply(p, u), p.re += (T)0.024008079f;
    p = c_multiply(p, u), p.re += (T)0.07381028f;
    p = c_multiply(p, u), p.re += (T)0.18614073f;
    p = c_multiply(p, u), p.re += (T)0.40450278f;
    p = c_multiply(p, u), p.re += (T)0.7774606f;
    p = c_multiply(p, u), p.re += (T)1.3427083f;
    p = c_multiply(p, u), p.re += (T)2.1054304f;
    p = c_multiply(p, u), p.re += (T)3.0189042f;
    p = c_multiply(p, u), p.re += (T)3.9780152f;
    p = c_multiply(p, u), p.re += (T)4.833758f;
    p = c_multiply(p, u), p.re += (T)5.428568f;
#else
    COMPLEX p = c_make((T)1.0982938864678084e-16, (T)0);
    p = c_multiply(p, u), p.re += (T)-7.072301024472778e-16;
    p = c_multiply(p, u), p.re += (T)-2.684291347567992e-16;
    p = c_multiply(p, u), p.re += (T)3.9257619015033454e-15;
    p = c_multiply(p, u), p.re += (T)1.5366755461943487e-16;
    p = c_multiply(p, u), p.re += (T)-2.1840274539028482e-14;
    p = c_multiply(p, u), p.re += (T)3.718610845499973e-15;
    p = c_multiply(p, u), p.re += (T)1.2436529134031157e-13;
    p = c_multiply(p, u), p.re += (T)-3.0336270602048466e-14;
    p = c_multiply(p, u), p.re += (T)-7.34156219264863e-13;
    p = c_multiply(p, u), p.re += (T)1.1877301952063444e-13;
    p = c_multiply(p, u), p.re += (T)4.502934341597185e-12;
    p = c_multiply(p, u), p.re += (T)4.443406373577005e-13;
    p = c_multiply(p, u), p.re += (T)-2.8361512561676296e-11;
    p = c_multiply(p, u), p.re += (T)-1.600526600057593e-11;
    p = c_multiply(p, u), p.re += (T)1.7775629182859235e-10;
    p = c_multiply(p, u), p.re += (T)2.3092170420802216e-10;
    p = c_multiply(p, u), p.re += (T)-1.0342467881804398e-09;
    p = c_multiply(p, u), p.re += (T)-2.6186349687925083e-09;
    p = c_multiply(p, u), p.re += (T)4.5684191179003625e-09;
    p = c_multiply(p, u), p.re += (T)2.520191543573822e-08;
    p = c_multiply(p, u), p.re += (T)1.6393492679219475e-09;
    p = c_multiply(p, u), p.re += (T)-1.9476804123065023e-07;
    p = c_multiply(p, u), p.re += (T)-3.731706787188938e-07;
    p = c_multiply(p, u), p.re += (T)8.482169937351058e-07;
    p = c_multiply(p, u), p.re += (T)5.202874340936398e-06;
    p = c_multiply(p, u), p.re += (T)6.0498742897289105e-06;
    p = c_multiply(p, u), p.re += (T)-3.064198318491253e-05;
    p = c_multiply(p, u), p.re += (T)-0.00015991694685536217;
    p = c_multiply(p, u), p.re += (T)-0.00028186277270953846;
    p = c_multiply(p, u), p.re += (T)0.0005301065750358677;
    p = c_multiply(p, u), p.re += (T)0.005675990977705543;
    p = c_multiply(p, u), p.re += (T)0.02400807835714362;
    p = c_multiply(p, u), p.re += (T)0.07381028278916366;
    p = c_multiply(p, u), p.re += (T)0.18614072685545738;
    p = c_multiply(p, u), p.re += (T)0.4045027855799314;
    p = c_multiply(p, u), p.re += (T)0.7774605987005941;
    p = c_multiply(p, u), p.re += (T)1.3427083224958742;
    p = c_multiply(p, u), p.re += (T)2.1054304631725005;
    p = c_multiply(p, u), p.re += (T)3.018904316453837;
    p = c_multiply(p, u), p.re += (T)3.9780152793348487;
    p = c_multiply(p, u), p.re += (T)4.833758053690148;
    p = c_multiply(p, u), p.re += (T)5.4285679378293;
#endif
    return p;
}

// The asymptotic series in gammaln(z), where u = 1 / z^2.
static COMPLEX stirling_series(COMPLEX u)
{
#if BITS == 32
    COMPLEX p = c_make((T)0.0008417508f, (T)0);
    p = c_multiply(p, u), p.re += (T)-0.0005952381f;
    p = c_multiply(p, u), p.re += (T)0.0007936508f;
    p = c_multiply(p, u), p.re += (T)-0.0027777778f;
    p = c_multiply(p, u), p.re += (T)0.083333336f;
#else
    COMPLEX p = c_make((T)0.17964437236883057, (T)0);
    p = c_multiply(p, u), p.re += (T)-0.029550653594771242;
    p = c_multiply(p, u), p.re += (T)0.00641025641025641;
    p = c_multiply(p, u), p.re += (T)-0.0019175269175269176;
    p = c_multiply(p, u), p.re += (T)0.0008417508417508417;
    p = c_multiply(p, u), p.re += (T)-0.0005952380952380953;
    p = c_multiply(p, u), p.re += (T)0.0007936507936507937;
    p = c_multiply(p, u), p.re += (T)-0.002777777777777778;
    p = c_multiply(p, u), p.re += (T)0.08333333333333333;
#endif
    return p;
}

// The asymptotic series in psi(z), where u = 1 / z^2.
static COMPLEX psi_series(COMPLEX u)
{
#if BITS == 32
    COMPLEX p = c_make((T)0.007575758f, (T)0);
    p = c_multiply(p, u), p.re += (T)-0.004166667f;
    p = c_multiply(p, u), p.re += (T)0.003968254f;
    p = c_multiply(p, u), p.re += (T)-0.008333334f;
    p = c_multiply(p, u), p.re += (T)0.083333336f;
#else
    COMPLEX p = c_make((T)3.0539543302701198, (T)0);
    p = c_multiply(p, u), p.re += (T)-0.4432598039215686;
    p = c_multiply(p, u), p.re += (T)0.08333333333333333;
    p = c_multiply(p, u), p.re += (T)-0.021092796092796094;
    p = c_multiply(p, u), p.re += (T)0.007575757575757576;
    p = c_multiply(p, u), p.re += (T)-0.004166666666666667;
    p = c_multiply(p, u), p.re += (T)0.003968253968253968;
    p = c_multiply(p, u), p.re += (T)-0.008333333333333333;
    p = c_multiply(p, u), p.re += (T)0.08333333333333333;
#endif
    return p;
}

// Point k of the Gauss-Legendre rule on [0, 1]; false past the last.
static bool gauss_point(int k, T *node, T *weight)
{
    switch (k) {
#if BITS == 32
    case 0: *node = (T)0.9931419f, *weight = (T)0.01755973f; return true;
    case 1: *node = (T)0.9642174f, *weight = (T)0.040079042f; return true;
    case 2: *node = (T)0.9136007f, *weight = (T)0.060759284f; return true;
    case 3: *node = (T)0.84364647f, *weight = (T)0.078601584f; return true;
    case 4: *node = (T)0.7576243f, *weight = (T)0.0927692f; return true;
    case 5: *node = (T)0.6595562f, *weight = (T)0.10259923f; return true;
    case 6: *node = (T)0.5540275f, *weight = (T)0.10763193f; return true;
    case 7: *node = (T)0.44597253f, *weight = (T)0.10763193f; return true;
    case 8: *node = (T)0.34044382f, *weight = (T)0.10259923f; return true;
    case 9: *node = (T)0.24237569f, *weight = (T)0.0927692f; return true;
    case 10: *node = (T)0.15635355f, *weight = (T)0.078601584f; return true;
    case 11: *node = (T)0.08639934f, *weight = (T)0.060759284f; return true;
    case 12: *node = (T)0.035782557f, *weight = (T)0.040079042f; return true;
    case 13: *node = (T)0.0068580955f, *weight = (T)0.01755973f; return true;
#else
    case 0: *node = (T)0.9975936099985107, *weight = (T)0.0061706148999936; return true;
    case 1: *node = (T)0.9873642779856547, *weight = (T)0.014265694314466832; return true;
    case 2: *node = (T)0.9691372760013663, *weight = (T)0.022138719408709904; return true;
    case 3: *node = (T)0.9432077635022005, *weight = (T)0.02964929245771839; return true;
    case 4: *node = (T)0.9100009929869515, *weight = (T)0.03667324070554015; return true;
    case 5: *node = (T)0.8700620957892772, *weight = (T)0.04309508076597664; return true;
    case 6: *node = (T)0.8240468259684878, *weight = (T)0.04880932605205694; return true;
    case 7: *node = (T)0.7727107356944197, *weight = (T)0.05372213505798282; return true;
    case 8: *node = (T)0.7168967538130225, *weight = (T)0.0577528340268628; return true;
    case 9: *node = (T)0.6575213398480817, *weight = (T)0.060835236463901696; return true;
    case 10: *node = (T)0.5955594337368082, *weight = (T)0.06291872817341415; return true;
    case 11: *node = (T)0.5320284464313028, *weight = (T)0.06396909767337608; return true;
    case 12: *node = (T)0.4679715535686972, *weight = (T)0.06396909767337608; return true;
    case 13: *node = (T)0.40444056626319186, *weight = (T)0.06291872817341415; return true;
    case 14: *node = (T)0.3424786601519183, *weight = (T)0.060835236463901696; return true;
    case 15: *node = (T)0.2831032461869774, *weight = (T)0.0577528340268628; return true;
    case 16: *node = (T)0.22728926430558022, *weight = (T)0.05372213505798282; return true;
    case 17: *node = (T)0.17595317403151223, *weight = (T)0.04880932605205694; return true;
    case 18: *node = (T)0.12993790421072282, *weight = (T)0.04309508076597664; return true;
    case 19: *node = (T)0.08999900701304854, *weight = (T)0.03667324070554015; return true;
    case 20: *node = (T)0.056792236497799485, *weight = (T)0.02964929245771839; return true;
    case 21: *node = (T)0.030862723998633622, *weight = (T)0.022138719408709904; return true;
    case 22: *node = (T)0.012635722014345251, *weight = (T)0.014265694314466832; return true;
    case 23: *node = (T)0.00240639000148932, *weight = (T)0.0061706148999936; return true;
#endif
    }
    return false;
}
